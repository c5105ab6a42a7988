// What the two OpenAI formats share.
import OpenAI from 'openai';
import type { Api } from '../config/schema';
import type { ImageBlock, Usage } from '../core/messages';
import type { ThinkingLevel } from '../core/models';
import { remembered } from '../core/remembered';
import { withoutEnvironmentHeaders, type Endpoint, type ModelFacts } from './adapter';

const API_OF_PATH: Record<string, Api> = {
  '/chat/completions': 'openai-chat',
  '/responses': 'openai-responses',
  '/messages': 'anthropic',
};

/** Fields that OpenRouter, vLLM, Groq and Command Code add to the list. */
interface ListedModel {
  id: string;
  context_length?: number | null;
  context_window?: number | null;
  max_model_len?: number | null;
  supported_endpoints?: string[] | null;
  architecture?: { input_modalities?: string[] };
  supported_parameters?: string[];
}

export const connect = remembered(createClient);

function createClient({ baseUrl, key, headers, official, fetch }: Endpoint): OpenAI {
  return new OpenAI({
    baseURL: baseUrl,
    // The SDK insists on a key. Without one, its header is removed below.
    apiKey: key ?? 'none',
    adminAPIKey: null,
    ...(!official && { organization: null, project: null }),
    defaultHeaders: {
      ...(!official && withoutEnvironmentHeaders('OPENAI_CUSTOM_HEADERS')),
      authorization: key ? `Bearer ${key}` : null,
      ...headers,
    },
    fetch,
    maxRetries: 0,
    logLevel: 'off',
  });
}

export async function listModels(endpoint: Endpoint, signal: AbortSignal): Promise<ModelFacts[]> {
  const models: ListedModel[] = (await connect(endpoint).models.list({ signal })).data;
  const named = models.filter((model) => typeof model.id === 'string');
  return named.map((model) => ({
    id: model.id,
    ...apisAmong(model.supported_endpoints ?? []),
    contextWindow: model.max_model_len || model.context_length || model.context_window || undefined,
    windowVaries: Boolean(model.max_model_len),
    images: model.architecture?.input_modalities?.includes('image'),
    tools: model.supported_parameters?.includes('tools'),
  }));
}

/** A model that is served only through other APIs is not offered. */
function apisAmong(paths: string[]): Partial<ModelFacts> {
  const apis = paths.flatMap((path) => API_OF_PATH[path.replace(/^\/v1/, '')] ?? []);
  return paths.length > 0 ? { apis, hidden: apis.length === 0 } : {};
}

export function effortOf(level: ThinkingLevel): OpenAI.ReasoningEffort {
  return level === 'off' ? 'none' : level;
}

export function dataUrl({ mediaType, data }: ImageBlock): string {
  return `data:${mediaType};base64,${data}`;
}

/** What else a server may report with its counts. */
interface Bill {
  total_tokens?: number;
  cost?: unknown;
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: number | null } | null;
}

/** OpenAI's input total includes the cached tokens; ours does not. `undefined` without counts. */
export function usageOf(
  totalInput: number | undefined,
  written: number | undefined,
  details: { cached_tokens?: number; cache_write_tokens?: number } | null | undefined,
  bill: Bill,
): Usage | undefined {
  if (typeof totalInput !== 'number') return undefined;
  const cacheRead = details?.cached_tokens ?? 0;
  const cacheWrite = details?.cache_write_tokens ?? 0;
  const input = Math.max(0, totalInput - cacheRead - cacheWrite);
  // Some servers count thinking in the total alone, and it is paid for as output.
  const output = Math.max(written ?? 0, (bill.total_tokens ?? 0) - totalInput);
  const usage = { input, output, cacheRead, cacheWrite };
  if (typeof bill.cost !== 'number' || bill.cost < 0) return usage;
  // With the user's own key behind it, OpenRouter's figure is only its fee.
  const upstream = (bill.is_byok && bill.cost_details?.upstream_inference_cost) || 0;
  return { ...usage, cost: bill.cost + upstream };
}
