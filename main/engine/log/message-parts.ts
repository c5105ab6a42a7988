// What is in the messages of a log, and what Coppice adds to them.
import { parseObject, type JsonObject } from '../../core/json';
import { callsOf, type Message, type TextBlock } from '../../core/messages';
import type { SessionProjection } from './projection';

export const PIN_KEY = 'coppice.pin:';

const MOST_FILES = 5;
const FILE_TAG = /^<file path=("(?:[^"\\]|\\.)*")>/;

export function hiddenBlock(text: string): TextBlock {
  return { type: 'text', text, hidden: true };
}

/** For text from a model or a program, which must not pass for the user's by closing its note. */
export function withoutNoteTags(text: string): string {
  return text.replace(/<(?=\s*\/?\s*note\b)/gi, '&lt;');
}

/** What the user typed, without what Coppice has added to it. */
export function wordsIn(messages: readonly Message[]): string[] {
  return messages.flatMap(({ role, content }) =>
    content.flatMap((block) =>
      role === 'user' && block.type === 'text' && !block.hidden ? block.text : [],
    ),
  );
}

export function typedIn(message: Message): string {
  return wordsIn([message]).join('\n\n');
}

/** The arguments of the latest reads in `dropped`, newest first, one for each file. */
export function recentReads(dropped: readonly Message[], kept: readonly Message[]): JsonObject[] {
  const seen = new Set(kept.flatMap(readsIn).map(({ path }) => path));
  return dropped
    .flatMap(readsIn)
    .reverse()
    .filter(({ path }) => typeof path === 'string' && !seen.has(path) && seen.add(path))
    .slice(0, MOST_FILES);
}

function readsIn(message: Message): JsonObject[] {
  if (message.role === 'assistant') {
    const reads = callsOf(message).filter(({ name }) => name === 'read');
    return reads.map((call) => parseObject(call.arguments) ?? {});
  }
  return message.content.flatMap((block) => {
    const isAttached = message.role === 'user' && block.type === 'text' && block.hidden;
    const path = isAttached && FILE_TAG.exec(block.text)?.[1];
    return path ? [parseObject(`{"path":${path}}`) ?? {}] : [];
  });
}

/** The texts that come back after a compaction, in the order in which they were first pinned. */
export function pinnedIn({ state }: SessionProjection): string[] {
  return [...state].flatMap(([key, text]) =>
    key.startsWith(PIN_KEY) && typeof text === 'string' && text ? text : [],
  );
}
