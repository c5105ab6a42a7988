// What the two OpenAI formats share.
import OpenAI from 'openai';
import type { ImageBlock, Usage } from '../core/messages';
import type { ThinkingLevel } from '../core/models';
import { withoutEnvironmentHeaders, type Endpoint, type ModelFacts } from './adapter';

/** Fields that OpenRouter and vLLM add to the list. */
interface ListedModel {
  id: string;
  context_length?: number | null;
  max_model_len?: number | null;
  architecture?: { input_modalities?: string[] };
  supported_parameters?: string[];
}

export function connect({ baseUrl, key, headers, official, fetch }: Endpoint): OpenAI {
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
  return models.map((model) => ({
    id: model.id,
    contextWindow: model.context_length ?? model.max_model_len ?? undefined,
    images: model.architecture?.input_modalities?.includes('image'),
    tools: model.supported_parameters?.includes('tools'),
  }));
}

export function effortOf(level: ThinkingLevel): OpenAI.ReasoningEffort {
  return level === 'off' ? 'none' : level;
}

export function dataUrl({ mediaType, data }: ImageBlock): string {
  return `data:${mediaType};base64,${data}`;
}

/** OpenAI's input total includes the cached tokens; ours does not. */
export function usageOf(
  totalInput: number,
  output: number,
  details?: { cached_tokens?: number; cache_write_tokens?: number } | null,
): Usage {
  const cacheRead = details?.cached_tokens ?? 0;
  const cacheWrite = details?.cache_write_tokens ?? 0;
  return { input: Math.max(0, totalInput - cacheRead - cacheWrite), output, cacheRead, cacheWrite };
}
