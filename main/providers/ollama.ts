// Ollama's native API. Its compatible endpoints cannot set the window, and truncate silently.
import { parseObject, type JsonObject } from '../core/json';
import { callsOf, imagesOf, NO_USAGE, textOf, type Message } from '../core/messages';
import type { StreamEvent } from '../core/models';
import type { Adapter, Endpoint, ModelCall } from './adapter';
import { HttpError } from './failures';
import { withImagesAfterResults } from './history';

interface ChatLine {
  error?: string;
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: unknown } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

interface Shown {
  capabilities?: string[];
  model_info?: JsonObject;
}

const DEFAULT_KEEP_ALIVE = '10m';

export const ollama: Adapter = {
  async *stream(call) {
    const response = await send(call.endpoint, '/api/chat', call.signal, requestOf(call));
    for await (const line of linesOf(response)) yield* eventsOf(line);
  },

  async list(endpoint, signal) {
    const response = await send(endpoint, '/api/tags', signal);
    const { models } = (await response.json()) as { models?: { name: string }[] | null };
    return (models ?? []).map(({ name }) => ({ id: name }));
  },

  async describe(endpoint, id, signal) {
    const response = await send(endpoint, '/api/show', signal, { model: id });
    const { capabilities, model_info: info = {} } = (await response.json()) as Shown;
    const longest = info[`${String(info['general.architecture'])}.context_length`];
    return {
      id,
      contextWindow: typeof longest === 'number' ? longest : undefined,
      images: capabilities?.includes('vision'),
      tools: capabilities?.includes('tools'),
      thinking: capabilities && (capabilities.includes('thinking') ? 'levels' : 'none'),
    };
  },
};

async function send(endpoint: Endpoint, path: string, signal: AbortSignal, body?: object) {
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

function requestOf({ endpoint, model, request }: ModelCall) {
  const keepAlive = endpoint.variables.get('OLLAMA_KEEP_ALIVE') ?? DEFAULT_KEEP_ALIVE;
  const level = request.thinking === 'xhigh' ? 'high' : request.thinking;
  return {
    model: model.id,
    messages: [
      { role: 'system', content: request.system.join('\n\n') },
      ...withImagesAfterResults(request.messages).map(messageOf),
    ],
    tools: request.tools.map((tool) => ({ type: 'function', function: tool })),
    think: model.thinking === 'none' ? undefined : level === 'off' ? false : level,
    // Any change to these reloads the model.
    options: { num_ctx: model.contextWindow },
    // Seconds must be a number: as a string they lack a unit, and are refused.
    keep_alive: /^-?\d+$/.test(keepAlive) ? Number(keepAlive) : keepAlive,
    // By default the server drops the oldest messages, the task included, and does not say so.
    truncate: false,
    shift: false,
  };
}

function messageOf(message: Message) {
  const content = textOf(message.content);
  if (message.role === 'tool') {
    return { role: 'tool', tool_name: message.name, tool_call_id: message.callId, content };
  }
  if (message.role === 'user') {
    const images = imagesOf(message.content).map((image) => image.data);
    return { role: 'user', content, ...(images.length > 0 && { images }) };
  }
  const thinking = message.content.map((block) => (block.type === 'thinking' ? block.text : ''));
  const calls = callsOf(message).map(({ id, name, arguments: text }) => ({
    id,
    function: { name, arguments: parseObject(text) },
  }));
  return {
    role: 'assistant',
    content,
    thinking: thinking.join('') || undefined,
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

async function* linesOf(response: Response): AsyncGenerator<ChatLine> {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) if (line.trim()) yield JSON.parse(line) as ChatLine;
  }
  if (rest.trim()) yield JSON.parse(rest) as ChatLine;
}

function* eventsOf(line: ChatLine): Generator<StreamEvent> {
  // A runner that crashes says so inside a stream that began with 200.
  if (line.error) throw new HttpError(undefined, line.error);
  const { thinking, content, tool_calls: calls } = line.message ?? {};
  if (thinking) yield { type: 'thinking', text: thinking };
  if (content) yield { type: 'text', text: content };
  for (const { id = '', function: call } of calls ?? []) {
    const args = call.arguments ?? {};
    const text = typeof args === 'string' ? args : JSON.stringify(args);
    yield { type: 'tool_call', id, name: call.name, arguments: text };
  }
  if (line.done) {
    const usage = { ...NO_USAGE, input: line.prompt_eval_count ?? 0, output: line.eval_count ?? 0 };
    yield { type: 'end', stop: line.done_reason === 'length' ? 'length' : 'end', usage };
  }
}
