// What the two OpenAI formats share.
import OpenAI from 'openai';
import type { ImageBlock, PdfDocument, Usage } from '../core/messages';
import type { ThinkingLevel } from '../core/models';
import { remembered } from '../core/remembered';
import { withoutEnvironmentHeaders, type Endpoint, type ModelCall } from './adapter';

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

/** Where a service tells by a header which requests share a cached prefix. */
export function cacheHeaders({ dialect, request }: ModelCall): Record<string, string> {
  return dialect.cacheHeader ? { [dialect.cacheHeader]: request.cacheKey } : {};
}

export function effortOf(level: ThinkingLevel): OpenAI.ReasoningEffort {
  return level === 'off' ? 'none' : level;
}

export function dataUrl({ mediaType, data }: ImageBlock): string {
  return `data:${mediaType};base64,${data}`;
}

export function fileOf({ name, data }: PdfDocument) {
  return { filename: name, file_data: `data:application/pdf;base64,${data}` };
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
