// Plain questions to a server, for when it is not yet known which SDK would fit.
import { isObject, parseObject, type JsonObject } from '../core/json';
import type { Endpoint } from './adapter';

export interface Probed {
  status: number;
  text: string;
  /** Empty unless the answer was a success, and JSON. A bare list comes under `data`. */
  body: JsonObject;
}

/** OpenRouter's list, the longest known, is under 1 MB. */
const LONGEST_ANSWER = 20_000_000;

export async function probe(
  { fetch, key, headers }: Endpoint,
  url: string,
  signal: AbortSignal,
  moreHeaders: Record<string, string> = {},
): Promise<Probed> {
  const response = await fetch(url, {
    headers: {
      // Some firewalls refuse a request that names no program.
      'user-agent': 'Coppice',
      ...(key && { authorization: `Bearer ${key}` }),
      ...moreHeaders,
      ...headers,
    },
    signal,
  });
  const decoder = new TextDecoder();
  let text = '';
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length > LONGEST_ANSWER) break;
  }
  const json = text.trimStart().startsWith('[') ? `{"data":${text}}` : text;
  return { status: response.status, text, body: (response.ok && parseObject(json)) || {} };
}

export function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

/** The address without the `/v1` that OpenAI's SDK wants and the others do not. */
export function rootOf(baseUrl = ''): string {
  return baseUrl.replace(/\/v1$/, '');
}
