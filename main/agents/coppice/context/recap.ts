// The message that stands for all that a compaction takes away.
import { parseObject, type JsonObject } from '../../../core/json';
import {
  callsOf,
  textBlock,
  type Content,
  type Message,
  type TextBlock,
} from '../../../core/messages';
import { clipped, textTokens } from '../../../providers/tokens';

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

/** Each whole where all fit. Otherwise the longest are cut. */
export function pinnedThatFit(pinned: readonly string[], room: number): string[] {
  let left = room;
  const share = room / Math.max(1, pinned.length);
  // Short ones go first, so that a long plan cannot push out the goal.
  const bySize = pinned.toSorted((a, b) => a.length - b.length);
  const kept = new Map<string, string>();
  for (const [index, text] of bySize.entries()) {
    const fitted = clipped(text, Math.max(share, left / (bySize.length - index)));
    left -= textTokens(fitted);
    kept.set(text, fitted);
  }
  return pinned.flatMap((text) => kept.get(text) ?? []);
}

export interface Recap {
  summary: string;
  words: string[];
  images: Content[];
  pinned: string[];
  /** Oldest first. */
  files: Content[];
}

export function recapContent({ summary, words, images, pinned, files }: Recap): Content[] {
  const note = (text: string) => hiddenBlock(`<note>${text}</note>`);
  const opening = 'The conversation grew too long, and this summary replaces its start:';
  return [
    note(`${opening}\n${withoutNoteTags(summary)}\n`),
    ...pinned.map(note),
    ...(files.length > 0 ? [note('Files that you read, as they are now:'), ...files] : []),
    ...(words.length > 0 ? [note("The user's own messages from that part, oldest first:")] : []),
    ...words.map(textBlock),
    ...images,
  ];
}
