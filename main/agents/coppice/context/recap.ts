// The message that stands for all that a compaction takes away, and the room that its parts need.
import { checkArguments } from '../../../core/arguments';
import type { JsonObject } from '../../../core/json';
import { imagesOf, textBlock, textOf, type Content, type Message } from '../../../core/messages';
import { noteBlock } from '../../../core/text/results';
import type { Tool, ToolContext } from '../../../core/tools';
import { hiddenBlock, pinnedIn, withoutNoteTags, wordsIn } from '../../../engine/log/message-parts';
import type { SessionProjection } from '../../../engine/log/projection';
import { placeOf } from '../../../platform/permissions/places';
import {
  CHARACTERS_PER_TOKEN,
  clipped,
  historyTokens,
  sum,
  textTokens,
} from '../../../providers/tokens';
import { hasRefusedImages } from '../fallbacks';
import type { Gauge } from './gauge';
import { allowance, freeRoom } from './plan';
import { imagesToKeep, wordsToKeep, wordTokens } from './words';

/** Of the provider's budget. Thinking and images can raise the scale far above that of any text. */
const LEAST_TASK_SHARE = 0.15;

/** Each pinned text whole where all fit. Otherwise the longest are cut. */
export function pinnedToKeep(reading: SessionProjection, gauge: Gauge): string[] {
  const pinned = pinnedIn(reading);
  const room = allowance('pinned', gauge.room);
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

interface Recap {
  summary: string;
  words: string[];
  images: Content[];
  pinned: string[];
  /** Oldest first. */
  files: Content[];
}

export function recapContent({ summary, words, images, pinned, files }: Recap): Content[] {
  const opening = 'The conversation grew too long, and this summary replaces its start:';
  return [
    noteBlock(`${opening}\n${withoutNoteTags(summary)}\n`),
    ...pinned.map(noteBlock),
    ...(files.length > 0 ? [noteBlock('Files that you read, as they are now:'), ...files] : []),
    ...(words.length > 0
      ? [noteBlock("The user's own messages from that part, oldest first:")]
      : []),
    ...words.map(textBlock),
    ...images,
  ];
}

/** The tokens of the current task's words, wherever they stand, as far as they can come back. */
export function taskTokens({ messages, turnMessages }: SessionProjection, { room }: Gauge): number {
  const words = turnMessages > 0 ? wordsIn(messages).slice(-turnMessages) : [];
  return Math.min(allowance('task', room), sum(words.map(wordTokens)));
}

export function verbatimParts(
  dropped: Message[],
  tail: Message[],
  reading: SessionProjection,
  gauge: Gauge,
) {
  const { room, scale } = gauge;
  const pinned = pinnedToKeep(reading, gauge);
  const forPinned = sum(pinned.map(textTokens));
  const beside = freeRoom(room) - historyTokens(tail);
  const spare = beside - forPinned - allowance('summary', room);
  const ofTask = Math.max(0, reading.turnMessages - wordsIn(tail).length);
  const earlier = allowance('earlierWords', room);
  const words = wordsToKeep(wordsIn(dropped), ofTask, {
    task: Math.max(
      Math.min(allowance('task', room), beside),
      LEAST_TASK_SHARE * room.budget * scale,
    ),
    long: Math.min(allowance('longWord', room), spare - earlier),
    earlier,
  });
  const forWords = sum(words.map(({ tokens }) => tokens));
  const forImages = Math.min(allowance('images', room), spare - forWords);
  const images = hasRefusedImages(reading) ? [] : imagesToKeep(dropped, ofTask, forImages);
  const tokens = forPinned + forWords + historyTokens([{ role: 'user', content: images }]);
  return { words, pinned, images, tokens };
}

/** Makes the reads again, newest first, for as long as they fit. Returns them oldest first. */
export async function filesAgain(
  reads: JsonObject[],
  tokens: number,
  read: Tool,
  context: ToolContext,
): Promise<Content[]> {
  const files: Content[] = [];
  let left = tokens;
  for (const args of reads) {
    // A file counts as seen only if it is sent.
    const marks = new Map<string, unknown>();
    const session = { ...context.session, setState: marks.set.bind(marks) };
    const resultLimit = Math.max(context.resultLimit, left * CHARACTERS_PER_TOKEN);
    const text = await textOfRead(args, read, {
      ...context,
      session,
      resultLimit,
      documentPages: 0,
    }).catch(() => '');
    if (!text || textTokens(text) > left) continue;
    left -= textTokens(text);
    for (const [key, value] of marks) context.session.setState(key, value);
    files.unshift(hiddenBlock(text));
  }
  return files;
}

/** Empty for what the agent may not read unasked. */
async function textOfRead(args: JsonObject, read: Tool, context: ToolContext): Promise<string> {
  const path = String(checkArguments(read, args).path);
  const place = await placeOf(path, { workspace: context.cwd, readable: [] });
  const asksAlways = context.session.info().mode === 'ask';
  if (asksAlways || place === 'outside' || !(await context.files.mayRead(path))) return '';
  const { content, isError } = await read.execute(args, context);
  if (isError || imagesOf(content).length > 0) return '';
  return `<file path=${JSON.stringify(path)}>\n${textOf(content)}\n</file>`;
}
