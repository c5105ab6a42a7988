// What the log says about shortening a conversation. Messages are counted from the end, since the
// count holds in a fork and after a lost line, where an id would not.
import { isMedia, textBlock, textOf, type Content, type Message } from '../../core/messages';
import type { Words } from '../../core/text/phrase';

interface Sizes {
  tokensBefore: number;
  tokensAfter: number;
}

/** From here on, the model no longer sees the long tool results before the latest messages. */
export interface Clearing extends Sizes {
  type: 'clearing';
  /** How many of the latest messages keep their results. */
  kept: number;
  /** Results among those that were too long even so. The latest message is 1 `back`. */
  shortened?: { back: number; content: Content[] }[];
}

/** From here on, one message takes the place of all but the latest. */
export interface Compaction extends Sizes {
  type: 'compaction';
  kept: number;
  /** The message. Its blocks that are not hidden are the user's own words. */
  content: Content[];
  summary: string;
  /** Why the model did not write the summary, if it did not. */
  problem?: Words;
}

const SHORT_RESULT = 300;
const CLEARED = '[This result was cleared to save room. Make the call again if you need it.]';
const SAVED_IN = /The whole output is in .{1,1000}?: use grep or read on it\./;
const NOTHING_LEFT = [textBlock(CLEARED)];

export function isClearable(message: Message): boolean {
  if (message.role !== 'tool') return false;
  const text = textOf(message.content);
  return message.content.some(isMedia) || (text.length > SHORT_RESULT && !text.startsWith(CLEARED));
}

export function cleared(message: Message): Message {
  if (message.role !== 'tool' || !isClearable(message)) return message;
  const { callId, name, isError } = message;
  // A match is a view of the whole text, which it would keep in memory.
  const saved = structuredClone(SAVED_IN.exec(textOf(message.content))?.[0]);
  const content = saved ? [textBlock(`${CLEARED} ${saved}`)] : NOTHING_LEFT;
  return { role: 'tool', callId, name, isError, content };
}

export function afterClearing(
  messages: readonly Message[],
  { kept, shortened = [] }: Pick<Clearing, 'kept' | 'shortened'>,
): Message[] {
  return messages.map((message, index) => {
    const back = messages.length - index;
    if (back > kept) return cleared(message);
    const content = shortened.find((each) => each.back === back)?.content;
    return content && message.role === 'tool' ? { ...message, content } : message;
  });
}

export function afterCompaction(
  messages: readonly Message[],
  { kept, content }: Pick<Compaction, 'kept' | 'content'>,
): Message[] {
  return [{ role: 'user', content }, ...messages.slice(Math.max(0, messages.length - kept))];
}
