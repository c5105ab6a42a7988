// Makes any history into one that a provider accepts. It is a pure function of the messages, and
// looks only backwards, so a request's prefix does not change as the conversation grows.
import { parseObject } from '../core/json';
import {
  hasDocument,
  isMadeUpId,
  isMedia,
  textBlock,
  type AssistantMessage,
  type Content,
  type Message,
  type ReplyBlock,
  type ToolCallBlock,
  type ToolResultMessage,
} from '../core/messages';
import type { Model, ModelRequest } from '../core/models';
import type { Dialect } from './dialects';
import { acceptableImage } from './images';

type Target = Pick<Model, 'name' | 'api' | 'images' | 'documents'> &
  Partial<Pick<Dialect, 'callIds'>>;
type Conversation = Pick<ModelRequest, 'messages' | 'messagesBeforeEpoch'>;

const NO_RESULT =
  'Coppice stopped before this call had a result. It may or may not have run; check first.';
const GO_ON: Message = { role: 'user', content: [textBlock('Go on.')] };
/** The forms that a call's id may have to take, and how the nth call gets one. */
const CALL_IDS = {
  // The strictest of the providers' usual rules.
  any: { form: /^[\w-]{1,40}$/, make: (n: number) => `call_${n}` },
  nine: { form: /^[a-z\d]{9}$/i, make: (n: number) => `call${n.toString(36).padStart(5, '0')}` },
  numbered: {
    form: /^functions\.[\w-]+:\d+$/,
    make: (n: number, name: string) => `functions.${name}:${n}`,
  },
};

/** The part of a conversation that is converted for good: all before its latest reply. */
interface Settled {
  terms: string;
  source: Message[];
  history: Message[];
  usedIds: Set<string>;
}

const settledParts = new WeakMap<Message[], Settled>();

/** What was settled comes back as the same objects, so that adapters can keep their work too. */
export function acceptableHistory(request: Conversation, target: Target): Message[] {
  const { messages, messagesBeforeEpoch } = request;
  const terms = JSON.stringify([messagesBeforeEpoch, target]);
  let settled = settledParts.get(messages);
  if (settled?.terms !== terms || !settled.source.every((each, index) => each === messages[index]))
    settled = { terms, source: [], history: [], usedIds: new Set() };
  settledParts.set(messages, settled);

  const latestReply = messages.findLastIndex(({ role }) => role === 'assistant');
  for (let index = settled.source.length; index < latestReply; index++) {
    convert(request, index, target, settled);
    settled.source.push(messages[index] as Message);
  }
  const { usedIds } = settled;
  const history = [...settled.history];
  for (let index = settled.source.length; index < messages.length; index++)
    convert(request, index, target, { history, usedIds });
  for (const added of history.slice(settled.history.length))
    if (added.role === 'tool') usedIds.delete(added.callId);

  // Some providers refuse a request that is empty, or that ends with the model's own words.
  const last = history.at(-1);
  if (!last || (last.role === 'assistant' && last.stop !== 'paused')) history.push(GO_ON);
  return history;
}

/** A reply brings its results along. */
function convert(
  { messages, messagesBeforeEpoch }: Conversation,
  index: number,
  target: Target,
  { history, usedIds }: Pick<Settled, 'history' | 'usedIds'>,
): void {
  const message = messages[index];
  if (message?.role === 'user') {
    const content = acceptableContent(message.content, target);
    if (content.length > 0) history.push({ role: 'user', content });
  } else if (message?.role === 'assistant') {
    const blocks = replayable(message, target, index < messagesBeforeEpoch);
    if (blocks.length === 0) return;
    if (history.length === 0) history.push(GO_ON);
    const available = resultsAfter(messages, index);
    const results: ToolResultMessage[] = [];
    const content = blocks.map((block) => {
      if (block.type !== 'tool_call') return block;
      const call = acceptableCall(block, isOwn(message, target), target, usedIds);
      results.push(resultFor(call, take(available, block.id), target));
      return call;
    });
    history.push({ ...message, content }, ...results);
  }
}

/** The blocks of a reply that the target can read. */
function replayable(message: AssistantMessage, target: Target, beforeEpoch: boolean): ReplyBlock[] {
  const sealed = message.content.some((block) => block.type === 'thinking' && block.sealed);
  const keepsNative = isOwn(message, target) && !(sealed && beforeEpoch);
  const blocks = message.content.flatMap((block): ReplyBlock[] => {
    if (block.type === 'thinking') {
      // Sealed text cannot be mended, and no provider takes half a surrogate pair.
      return keepsNative && block.text.isWellFormed() ? [block] : [];
    }
    const native = keepsNative ? block.native : undefined;
    if (block.type === 'tool_call') return [{ ...block, native }];
    return block.text.trim() ? [{ type: 'text', text: block.text.toWellFormed(), native }] : [];
  });
  // Thinking that led to nothing is refused. In Chat Completions it has no place in the order.
  const end = blocks.findLastIndex((block) => block.type !== 'thinking') + 1;
  return end > 0 && target.api === 'openai-chat' ? blocks : blocks.slice(0, end);
}

function isOwn({ model, api }: AssistantMessage, target: Target): boolean {
  return model === target.name && api === target.api;
}

function acceptableCall(
  call: ToolCallBlock,
  isOwn: boolean,
  { api, callIds = 'any' }: Target,
  usedIds: Set<string>,
): ToolCallBlock {
  const { form, make } = CALL_IDS[callIds];
  const name = call.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unknown';
  // A compatible server may keep state in its ids. Mistral's template takes one form, whoever asks.
  const isServers = isOwn && api === 'openai-chat' && callIds !== 'nine' && !isMadeUpId(call.id);
  let id = isServers || form.test(call.id) ? call.id : make(usedIds.size, name);
  for (let n = usedIds.size; usedIds.has(id); n++) id = make(n, name);
  usedIds.add(id);
  return { ...call, id, name, arguments: acceptableArguments(call.arguments) };
}

function acceptableArguments(text: string): string {
  const args = parseObject(text);
  if (!args) return '{}';
  if (text.isWellFormed() && !/\\ud[89a-f]/i.test(text)) return text;
  // `stringify` escapes a surrogate only when it is alone.
  return JSON.stringify(args).replace(/\\(ud[89a-f][\da-f]{2}|.)/g, (escape) =>
    escape.length > 2 ? '\ufffd' : escape,
  );
}

function resultsAfter(messages: Message[], index: number): ToolResultMessage[] {
  const results: ToolResultMessage[] = [];
  for (let next = index + 1; next < messages.length; next++) {
    const message = messages[next];
    if (message?.role === 'assistant') break;
    if (message?.role === 'tool') results.push(message);
  }
  return results;
}

function take(results: ToolResultMessage[], callId: string): ToolResultMessage | undefined {
  const index = results.findIndex((result) => result.callId === callId);
  return index < 0 ? undefined : results.splice(index, 1)[0];
}

function resultFor(
  call: ToolCallBlock,
  found: ToolResultMessage | undefined,
  target: Target,
): ToolResultMessage {
  const content = found ? acceptableContent(found.content, target) : [textBlock(NO_RESULT)];
  return {
    role: 'tool',
    callId: call.id,
    name: call.name,
    content: content.length > 0 ? content : [textBlock('(no output)')],
    isError: found?.isError ?? true,
  };
}

function acceptableContent(content: Content[], target: Target): Content[] {
  return content.flatMap((block): Content[] => {
    if (block.type === 'text') {
      const { text, document } = block;
      if (!text.trim()) return [];
      return [
        { ...textBlock(text.toWellFormed()), ...(document && target.documents && { document }) },
      ];
    }
    if (!target.images) return [textBlock('[An image, which this model cannot see.]')];
    return [acceptableImage(block)];
  });
}

/**
 * For formats whose tool results hold text only: moves the results' images and documents into a user
 * message that follows the last result.
 */
export function withImagesAfterResults(messages: Message[]): Message[] {
  const result: Message[] = [];
  const moved: Content[] = [];
  const leaveNote = (block: Content) => {
    if (!isMedia(block)) return block;
    moved.push(block);
    return textBlock(`[The ${block.type === 'image' ? 'image' : 'document'} follows.]`);
  };
  messages.forEach((message, index) => {
    const hasMedia = message.role === 'tool' && message.content.some(isMedia);
    result.push(hasMedia ? { ...message, content: message.content.map(leaveNote) } : message);
    if (moved.length === 0 || messages[index + 1]?.role === 'tool') return;
    const things = moved.some(hasDocument) ? 'Files' : 'Images';
    const content = [textBlock(`${things} from the tool results:`), ...moved.splice(0)];
    result.push({ role: 'user', content });
  });
  return result;
}
