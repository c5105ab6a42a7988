// Which of the user's own words and images come back after a summary.
import { imagesOf, type Content, type Message } from '../../../core/messages';
import { wordsIn } from '../../../engine/log/message-parts';
import { blockTokens, textTokens } from '../../../providers/tokens';

/** With fewer `tokens` than it takes, it is to be cut. */
export interface Kept {
  text: string;
  tokens: number;
}

/** In tokens. What the task takes goes off the room for the `long` one. */
interface Rooms {
  task: number;
  long: number;
  earlier: number;
}

/** Enough for both ends, and the note that says where the whole is. */
const SHORTEST_CUT = 120;

export function wordTokens(word: string): number {
  return textTokens(word) + 5;
}

/**
 * The words that come back, in their order. Those of the current task, which are the last `ofTask`,
 * come first in line. Then the latest long one, the session's first, and the latest of the others.
 */
export function wordsToKeep(words: readonly string[], ofTask: number, rooms: Rooms): Kept[] {
  const all = words.map((text) => ({ text, tokens: wordTokens(text) }));
  const earlier = all.slice(0, Math.max(0, all.length - ofTask));
  const task = all.slice(earlier.length);
  const allotted = new Map<Kept, number>();
  const take = (candidates: Kept[], room: number, { mayCut = false } = {}) => {
    let left = room;
    for (const word of candidates) {
      const fits = word.tokens <= left;
      if (allotted.has(word) || !(fits || mayCut)) continue;
      const tokens = Math.min(word.tokens, fits ? left : Math.max(SHORTEST_CUT, left / 3));
      allotted.set(word, tokens);
      left -= tokens;
    }
    return left;
  };

  // The message that set the task and the one that last changed it are cut rather than left out.
  const ends = [...task.slice(0, 1), ...task.slice(-1)].sort((a, b) => a.tokens - b.tokens);
  const forTask = rooms.task - take(task.toReversed(), take(ends, rooms.task, { mayCut: true }));
  // After a "yes" or a "go on", the real task is a message of an earlier turn.
  const long = earlier.filter(({ tokens }) => tokens > rooms.earlier / 2).slice(-1);
  const forLong = rooms.long - forTask;
  take(long, forLong, { mayCut: forLong >= SHORTEST_CUT });
  const mayCut = rooms.earlier >= SHORTEST_CUT;
  take(earlier.toReversed(), take(earlier.slice(0, 1), rooms.earlier, { mayCut }));
  return all.flatMap((word) => {
    const tokens = allotted.get(word);
    return tokens === undefined ? [] : { text: word.text, tokens };
  });
}

/** The latest images that fit, of those which came with the last `ofTask` of the user's messages. */
export function imagesToKeep(messages: readonly Message[], ofTask: number, room: number) {
  const images: Content[] = [];
  let [wanted, left] = [ofTask, room];
  for (const message of messages.toReversed()) {
    if (wanted <= 0) break;
    if (message.role !== 'user') continue;
    const own = imagesOf(message.content);
    wanted -= Math.max(wordsIn([message]).length, Math.min(1, own.length));
    for (const image of own.reverse()) if ((left -= blockTokens(image)) >= 0) images.unshift(image);
  }
  return images;
}
