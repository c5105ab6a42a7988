// What the adapter and the wizard both need of Ollama's native API.
import { Emitter } from '../core/emitter';
import { parseObject } from '../core/json';
import type { Endpoint } from './adapter';
import { HttpError } from './failures';

/** How fast the server says that it wrote one reply. */
interface ReplySpeed {
  baseUrl: string | undefined;
  model: string;
  tokens: number;
  seconds: number;
}

const DEFAULT_KEEP_ALIVE = '10m';

export const replySpeeds = new Emitter<ReplySpeed>();

export async function send(endpoint: Endpoint, path: string, signal: AbortSignal, body?: object) {
  const response = await endpoint.fetch(`${endpoint.baseUrl}${path}`, {
    method: body ? 'POST' : 'GET',
    headers: {
      'content-type': 'application/json',
      ...(endpoint.key && { authorization: `Bearer ${endpoint.key}` }),
      ...endpoint.headers,
    },
    body: body && JSON.stringify(body),
    signal,
  });
  if (response.ok) return response;
  const text = await response.text();
  const error = parseObject(text)?.error;
  throw new HttpError(response.status, typeof error === 'string' ? error : text, response.headers);
}

/** A failure that comes after the status 200, such as a runner's crash, is thrown too. */
export async function* linesOf<Line extends object>(response: Response): AsyncGenerator<Line> {
  const parse = (text: string) => {
    const line = JSON.parse(text) as Line & { error?: string };
    if (line.error) throw new HttpError(undefined, line.error);
    return line as Awaited<Line>;
  };
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) if (line.trim()) yield parse(line);
  }
  if (rest.trim()) yield parse(rest);
}

/** Goes with every call that runs or loads a model, since any change to these reloads it. */
export function steadyFields({ variables }: Endpoint, model: string, window: number) {
  const keepAlive = variables.get('OLLAMA_KEEP_ALIVE') ?? DEFAULT_KEEP_ALIVE;
  return {
    model,
    options: { num_ctx: window },
    // Seconds must be a number: as a string they lack a unit, and are refused.
    keep_alive: /^-?\d+(\.\d+)?$/.test(keepAlive) ? Number(keepAlive) : keepAlive,
    // By default the server drops the oldest messages, the task included, and does not say so.
    truncate: false,
    shift: false,
  };
}

/** Resolves once the model is in memory with this window, which is at once if it already is. */
export async function preload(
  endpoint: Endpoint,
  model: string,
  window: number,
  signal: AbortSignal,
): Promise<void> {
  const body = { ...steadyFields(endpoint, model, window), stream: false };
  await (await send(endpoint, '/api/generate', signal, body)).text();
}

/** To Ollama, case does not matter and no tag means `latest`. */
export function canonicalName(model: string): string {
  return (/:[^/]*$/.test(model) ? model : `${model}:latest`).toLowerCase();
}

/** The `num_ctx` among the parameters that `/api/show` gives. */
export function presetWindowIn(parameters = ''): number | undefined {
  return Number(/^num_ctx\s+(\S+)/m.exec(parameters)?.[1]) || undefined;
}
