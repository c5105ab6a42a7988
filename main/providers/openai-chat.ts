import type OpenAI from 'openai';
import type { JsonObject } from '../core/json';
import {
  callsOf,
  imagesOf,
  textOf,
  type AssistantMessage,
  type Message,
  type StopReason,
  type Usage,
} from '../core/messages';
import type { StreamEvent } from '../core/models';
import { remembered } from '../core/remembered';
import type { Adapter, ModelCall } from './adapter';
import { CallCollector } from './call-collector';
import { withImagesAfterResults } from './history';
import { connect, dataUrl, effortOf, listModels, usageOf } from './openai-client';

/** Compatible servers each have their own field for thinking. */
type Delta = OpenAI.ChatCompletionChunk.Choice.Delta & {
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: JsonObject[] | null;
};

/** Compatible servers leave out much that OpenAI always sends. */
interface Chunk {
  choices?: { delta?: Delta; finish_reason?: string | null }[] | null;
  usage?: Partial<OpenAI.CompletionUsage> | null;
}

export const openaiChat: Adapter = {
  async *stream(call) {
    // The SDK's `create` would write the whole conversation out anew each time.
    const chunks = await connect(call.endpoint).post<AsyncIterable<Chunk>>('/chat/completions', {
      body: bodyOf(call),
      headers: { 'content-type': 'application/json' },
      stream: true,
      signal: call.signal,
    });
    yield* translate(chunks);
  },
  list: listModels,
};

const asItIs = remembered((message: Message) => JSON.stringify(messageOf(message, false)));
const withReasoning = remembered((message: Message) => JSON.stringify(messageOf(message, true)));

function bodyOf(call: ModelCall): string {
  const { endpoint, model, request } = call;
  // DeepSeek refuses a turn with calls that lacks the field, even one that another model wrote.
  const needsReasoning = /deepseek/i.test(`${endpoint.baseUrl} ${model.id}`);
  const messages = [
    JSON.stringify({ role: 'system', content: request.system.join('\n\n') }),
    ...withImagesAfterResults(request.messages).map(needsReasoning ? withReasoning : asItIs),
  ];
  return `${JSON.stringify(optionsOf(call)).slice(0, -1)},"messages":[${messages.join()}]}`;
}

function optionsOf(call: ModelCall): Omit<OpenAI.ChatCompletionCreateParamsStreaming, 'messages'> {
  const { endpoint, model, request } = call;
  const tools = request.tools.map((tool) => ({ type: 'function' as const, function: tool }));
  return {
    model: model.id,
    stream: true,
    stream_options: { include_usage: true },
    ...(tools.length > 0 && { tools }),
    ...(request.thinking && { reasoning_effort: effortOf(request.thinking) }),
    ...(endpoint.official && { prompt_cache_key: request.cacheKey }),
    // OpenRouter caches for Anthropic's models only when asked to.
    ...(endpoint.name === 'openrouter' &&
      model.id.startsWith('anthropic/') && { cache_control: { type: 'ephemeral' } }),
  };
}

function messageOf(message: Message, needsReasoning: boolean): OpenAI.ChatCompletionMessageParam {
  if (message.role === 'assistant') return replyOf(message, needsReasoning);
  const text = textOf(message.content);
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: text };
  if (imagesOf(message.content).length === 0) return { role: 'user', content: text };
  return {
    role: 'user',
    content: message.content.map((block) =>
      block.type === 'text'
        ? { type: 'text', text: block.text }
        : { type: 'image_url', image_url: { url: dataUrl(block) } },
    ),
  };
}

function replyOf(message: AssistantMessage, needsReasoning: boolean) {
  const calls = callsOf(message).map(({ id, name, arguments: text }) => ({
    id,
    type: 'function' as const,
    function: { name, arguments: text },
  }));
  const thinking = message.content.filter((block) => block.type === 'thinking');
  const { field, details } = thinking.findLast((block) => block.native)?.native ?? {};
  const thought = thinking.map((block) => block.text).join('');
  return {
    role: 'assistant' as const,
    content: textOf(message.content) || null,
    ...(calls.length > 0 && { tool_calls: calls }),
    ...(calls.length > 0 && needsReasoning && { reasoning_content: '' }),
    ...(calls.length > 0 && field === 'reasoning_content' && { reasoning_content: thought }),
    ...(details !== undefined && { reasoning_details: details }),
  };
}

async function* translate(chunks: AsyncIterable<Chunk>): AsyncGenerator<StreamEvent> {
  const calls = new CallCollector();
  const details: JsonObject[] = [];
  let field: string | undefined;
  let finish: string | undefined;
  let usage: Usage | undefined;

  for await (const chunk of chunks) {
    if (chunk.usage) {
      const { prompt_tokens, completion_tokens, prompt_tokens_details } = chunk.usage;
      usage =
        usageOf(prompt_tokens, completion_tokens, prompt_tokens_details, chunk.usage) ?? usage;
    }
    const { delta = {}, finish_reason } = chunk.choices?.[0] ?? {};
    const thought = delta.reasoning_content || delta.reasoning;
    if (thought) {
      field = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
      yield { type: 'thinking', text: thought };
    }
    for (const piece of delta.reasoning_details ?? []) addDetail(details, piece);
    const text = delta.content || delta.refusal;
    if (text) yield { type: 'text', text };
    for (const piece of delta.tool_calls ?? []) {
      const name = calls.add(piece);
      if (name) yield { type: 'call_start', name };
    }
    // Some servers follow the true reason with a routine "stop".
    if (finish_reason && stopReasonOf(finish) === 'end') finish = finish_reason;
    if (delta.refusal) finish = 'content_filter';
  }

  if (finish === 'error' || (finish === undefined && !usage && !calls.areWhole)) return;
  if (field || details.length > 0) {
    // The details may arrive after the text, so all that replay needs goes in a block at the end.
    const sealed = details.length > 0;
    yield { type: 'thinking', text: '' };
    yield { type: 'block_end', native: { field, ...(sealed && { details }) }, sealed };
  }
  yield* calls.all;
  yield { type: 'end', stop: stopReasonOf(finish), usage };
}

/** OpenRouter streams each detail in pieces, and wants it back whole. */
function addDetail(details: JsonObject[], piece: JsonObject): void {
  const last = details.at(-1);
  const key = ['text', 'summary'].find((name) => piece.type === `reasoning.${name}`);
  if (!last || !key || last.type !== piece.type || last.index !== piece.index) {
    details.push({ ...piece });
    return;
  }
  const joined = [last[key], piece[key]].filter((part) => typeof part === 'string').join('');
  const given = Object.entries(piece).filter(([, value]) => value !== null && value !== '');
  Object.assign(last, Object.fromEntries(given), { [key]: joined });
}

function stopReasonOf(finish: string | undefined): StopReason {
  if (/^(length|model_length|max_tokens)$/i.test(finish ?? '')) return 'length';
  return finish === 'content_filter' ? 'refusal' : 'end';
}
