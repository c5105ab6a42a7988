import type { JsonObject } from '../core/json';
import {
  callsOf,
  isMedia,
  textBlock,
  textOf,
  type AssistantMessage,
  type Content,
  type Message,
} from '../core/messages';
import { remembered } from '../core/remembered';
import type { Adapter, ModelCall } from './adapter';
import { readChatReply, type Chunk, type ReplyExtras } from './chat-reply';
import type { Dialect } from './dialects';
import { withImagesAfterResults } from './history';
import { cacheHeaders, connect, dataUrl, effortOf, fileOf } from './openai-client';
import { listModels } from './openai-list';

/** Google's documented stand-in, for a call that Gemini did not sign. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };
/** Some services take an empty text for a missing one. */
const NO_REASONING = ' ';
const ACKNOWLEDGEMENT: AssistantMessage = {
  role: 'assistant',
  content: [textBlock('I have the results.')],
  model: '',
  api: '',
  stop: 'end',
};

export const openaiChat: Adapter = {
  async *stream(call) {
    // The SDK's `create` would write the whole conversation out anew each time.
    const chunks = await connect(call.endpoint).post<AsyncIterable<Chunk>>('/chat/completions', {
      body: chatBody(call),
      headers: { 'content-type': 'application/json', ...cacheHeaders(call) },
      stream: true,
      signal: call.signal,
    });
    yield* readChatReply(chunks);
  },
  list: listModels,
};

/** So that a request does not write the whole conversation out anew. */
const written = remembered<Message, { terms?: string; json?: string }>(() => ({}));

/** In the model's dialect. */
function chatBody(call: ModelCall): string {
  const { request, dialect } = call;
  const { requireReasoning, requireSignatures, thinkingInText, send } = dialect;
  const terms = [
    requireReasoning,
    requireSignatures,
    thinkingInText,
    send.earlier_reasoning,
  ].join();
  const history = withImagesAfterResults(request.messages);
  const messages = (dialect.alternateRoles ? alternating(history) : history).map((message) => {
    const kept = written(message);
    if (kept.terms !== terms)
      [kept.terms, kept.json] = [terms, JSON.stringify(messageOf(message, dialect))];
    return kept.json;
  });
  const system = JSON.stringify({ role: 'system', content: request.system.join('\n\n') });
  return `${JSON.stringify(optionsOf(call)).slice(0, -1)},"messages":[${[system, ...messages].join()}]}`;
}

function optionsOf({ model, request, dialect: { send } }: ModelCall): JsonObject {
  const tools = request.tools.map((tool) => ({ type: 'function', function: tool }));
  const isSwitchedOff = request.thinking === 'off' && send.thinking;
  return {
    model: model.id,
    stream: true,
    ...(send.stream_options && { stream_options: { include_usage: true } }),
    ...(tools.length > 0 && { tools }),
    ...(isSwitchedOff
      ? { thinking: { type: 'disabled' } }
      : request.thinking && { reasoning_effort: effortOf(request.thinking) }),
    ...(send.prompt_cache_key && { prompt_cache_key: request.cacheKey }),
    ...(send.cache_control && { cache_control: { type: 'ephemeral' } }),
  };
}

/** No message of the user's follows a result, or another of the user's. */
function alternating(messages: Message[]): Message[] {
  const result: Message[] = [];
  for (const message of messages) {
    const last = result.at(-1);
    if (message.role === 'user' && last?.role === 'tool') result.push(ACKNOWLEDGEMENT, message);
    else if (message.role === 'user' && last?.role === 'user')
      result.splice(-1, 1, { role: 'user', content: [...last.content, ...message.content] });
    else if (message.role === 'assistant' && last?.role === 'assistant')
      result.splice(-1, 1, { ...message, content: [...last.content, ...message.content] });
    else result.push(message);
  }
  return result;
}

function messageOf(message: Message, dialect: Dialect): JsonObject {
  if (message.role === 'assistant') return replyOf(message, dialect);
  const text = textOf(message.content);
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: text };
  if (!message.content.some(isMedia)) return { role: 'user', content: text };
  return { role: 'user', content: message.content.map(partOf) };
}

function partOf(block: Content): JsonObject {
  if (block.type === 'image') return { type: 'image_url', image_url: { url: dataUrl(block) } };
  return block.document
    ? { type: 'file', file: fileOf(block.document) }
    : { type: 'text', text: block.text };
}

/** What the service sent with the reply goes back where it came. */
function replyOf(message: AssistantMessage, dialect: Dialect): JsonObject {
  const thinking = message.content.filter((block) => block.type === 'thinking');
  const extras: ReplyExtras = thinking.findLast((block) => block.native)?.native ?? {};
  const { field, details, signature, extraContent } = extras;
  const thought = dialect.send.earlier_reasoning ? thinking.map(({ text }) => text).join('') : '';
  const text = textOf(message.content);
  const reply: JsonObject = { role: 'assistant', content: text || null };

  const calls = callsOf(message).map(({ id, name, arguments: given, native }, index) => ({
    id,
    type: 'function',
    function: { name, arguments: given },
    // Of calls that were made together, only the first is signed.
    extra_content:
      native?.extraContent ?? (index === 0 && dialect.requireSignatures ? UNSIGNED : undefined),
  }));
  if (calls.length > 0) reply.tool_calls = calls;

  if (thought && field === 'parts') {
    const part = { type: 'thinking', thinking: [textBlock(thought)], signature };
    reply.content = text ? [part, textBlock(text)] : [part];
  } else if (thought && field) {
    // The details hold the same text.
    if (field === 'reasoning_content' || !details) reply[field] = thought;
  } else if (thought && dialect.thinkingInText) {
    reply.content = `<think>\n${thought}\n</think>\n\n${text}`;
  }
  if (dialect.requireReasoning)
    reply.reasoning_content = (!details && thought) || reply.reasoning_content || NO_REASONING;
  return { ...reply, reasoning_details: details, extra_content: extraContent };
}
