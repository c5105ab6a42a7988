// Ollama's native API. Its compatible endpoints cannot set the window, and truncate silently.
import { parseObject, type JsonObject } from '../core/json';
import { callsOf, imagesOf, NO_USAGE, textOf, type Message } from '../core/messages';
import type { StreamEvent } from '../core/models';
import { remembered } from '../core/remembered';
import { pause } from '../core/timing';
import type { Adapter, Endpoint, ModelCall, ModelFacts } from './adapter';
import { withImagesAfterResults } from './history';
import { isCloudModel } from './ollama-address';
import {
  canonicalName,
  linesOf,
  preload,
  presetWindowIn,
  replySpeeds,
  send,
  steadyFields,
} from './ollama-api';
import { queued } from './ollama-queue';

interface ChatLine {
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: unknown } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
  /** In nanoseconds. */
  eval_duration?: number;
}

interface Shown {
  capabilities?: string[];
  model_info?: JsonObject;
  /** The Modelfile's, one to a line. */
  parameters?: string;
  remote_host?: string;
}

// A shorter silence needs no explaining.
const NOTICEABLE_MS = 250;

export const ollama: Adapter = {
  stream(call) {
    const { endpoint, model, signal } = call;
    if (model.isCloud) return reply(call);
    const width = Math.max(1, Number(endpoint.variables.get('OLLAMA_NUM_PARALLEL')) || 1);
    const key = `${endpoint.baseUrl} ${canonicalName(model.id)}`;
    return queued(key, width, signal, () => reply(call));
  },

  async list(endpoint, signal) {
    const response = await send(endpoint, '/api/tags', signal);
    const { models } = (await response.json()) as { models?: { name: string }[] | null };
    return (models ?? []).map(({ name }) => ({ id: name }));
  },
};

export async function describeModel(
  endpoint: Endpoint,
  id: string,
  signal: AbortSignal,
): Promise<ModelFacts> {
  const response = await send(endpoint, '/api/show', signal, { model: id });
  const shown = (await response.json()) as Shown;
  const { capabilities, model_info: info = {} } = shown;
  const longest = info[`${String(info['general.architecture'])}.context_length`];
  return {
    id,
    contextWindow: typeof longest === 'number' ? longest : undefined,
    presetWindow: presetWindowIn(shown.parameters),
    isCloud: Boolean(shown.remote_host) || isCloudModel(endpoint.baseUrl, id),
    images: capabilities?.includes('vision'),
    tools: capabilities?.includes('tools'),
    thinking: capabilities && (capabilities.includes('thinking') ? 'levels' : 'none'),
  };
}

async function* reply(call: ModelCall): AsyncGenerator<StreamEvent> {
  const { endpoint, model } = call;
  const over = new AbortController();
  const signal = AbortSignal.any([call.signal, over.signal]);
  try {
    const response = send(endpoint, '/api/chat', signal, requestOf(call));
    yield* explainSilence({ ...call, signal }, response);
    for await (const line of linesOf<ChatLine>(await response)) {
      const { eval_count: tokens, eval_duration: duration } = line;
      if (tokens && duration) {
        const seconds = duration / 1e9;
        replySpeeds.emit({ baseUrl: endpoint.baseUrl, model: model.id, tokens, seconds });
      }
      yield* eventsOf(line);
    }
  } finally {
    over.abort();
  }
}

/**
 * The server sends not even headers until the first output. A preload tells the two waits apart,
 * where `/api/ps` would list a model that is still loading.
 */
async function* explainSilence(
  { endpoint, model, signal }: ModelCall,
  response: Promise<Response>,
): AsyncGenerator<StreamEvent> {
  const settled = <Name extends string>(work: Promise<unknown>, name: Name) =>
    work.catch(() => undefined).then(() => name);
  const moment = () => settled(pause(NOTICEABLE_MS, signal), 'silent');
  const answered = settled(response, 'answered');
  if ((await Promise.race([answered, moment()])) === 'answered') return;

  const loaded = settled(preload(endpoint, model.id, model.contextWindow, signal), 'loaded');
  let outcome = await Promise.race([answered, loaded, moment()]);
  if (outcome === 'silent') {
    yield { type: 'waiting', phase: 'loading' };
    outcome = await Promise.race([answered, loaded]);
  }
  if (outcome === 'loaded') yield { type: 'waiting', phase: 'reading' };
}

const knownMessage = remembered(messageOf);

function requestOf({ endpoint, model, request }: ModelCall) {
  const level = request.thinking === 'xhigh' ? 'high' : request.thinking;
  return {
    ...steadyFields(endpoint, model.id, model.contextWindow),
    messages: [
      { role: 'system', content: request.system.join('\n\n') },
      ...withImagesAfterResults(request.messages).map(knownMessage),
    ],
    tools: request.tools.map((tool) => ({ type: 'function', function: tool })),
    think: level === 'off' ? false : level,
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

function* eventsOf(line: ChatLine): Generator<StreamEvent> {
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
