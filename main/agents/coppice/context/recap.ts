// The message that stands for all that a compaction takes away.
import { textBlock, type Content } from '../../../core/messages';
import { hiddenBlock, withoutNoteTags } from '../../../engine/log/message-parts';
import { clipped, textTokens } from '../../../providers/tokens';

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
