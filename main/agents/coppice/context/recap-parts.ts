// What comes back word for word after a summary, and the room that it needs.
import type { Message } from '../../../core/messages';
import { pinnedIn, wordsIn } from '../../../engine/log/message-parts';
import type { SessionProjection } from '../../../engine/log/projection';
import { historyTokens, sum, textTokens } from '../../../providers/tokens';
import { hasRefusedImages } from '../fallbacks';
import type { Gauge } from './gauge';
import { allowance, freeRoom } from './plan';
import { pinnedThatFit } from './recap';
import { imagesToKeep, wordsToKeep, wordTokens } from './words';

/** Of the provider's budget. Thinking and images can raise the scale far above that of any text. */
const LEAST_TASK_SHARE = 0.15;

/** The tokens of the current task's words, wherever they stand, as far as they can come back. */
export function taskTokens({ messages, turnMessages }: SessionProjection, { room }: Gauge): number {
  const words = turnMessages > 0 ? wordsIn(messages).slice(-turnMessages) : [];
  return Math.min(allowance('task', room), sum(words.map(wordTokens)));
}

export function pinnedToKeep(reading: SessionProjection, { room }: Gauge): string[] {
  return pinnedThatFit(pinnedIn(reading), allowance('pinned', room));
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
