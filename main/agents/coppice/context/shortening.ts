import { imagesOf, textBlock, textOf, type Message } from '../../../core/messages';
import type { Clearing } from '../../../engine/log/compaction-records';
import { cutAndSaved } from '../../../engine/log/saved-output';
import { historyTokens, messageTokens, textTokens } from '../../../providers/tokens';

/** Enough for the note that says where the whole is. */
const SHORTEST_TOKENS = 100;
const IMAGE_LEFT_OUT = '\n[An image is left out, for lack of room. Read it on its own.]';

/** Saves the longest results whole and cuts them, until the messages come to about `tokens`. */
export async function shortenResults(
  messages: readonly Message[],
  tokens: number,
  outputFolder: string,
): Promise<Clearing['shortened']> {
  if (historyTokens(messages) <= tokens) return undefined;
  const results = messages.filter(({ role }) => role === 'tool');
  // One result alone was bounded when it was made.
  if (results.length < 2 && historyTokens(results) <= tokens) return undefined;
  let left = tokens - historyTokens(messages.filter(({ role }) => role !== 'tool'));
  const shortened: NonNullable<Clearing['shortened']> = [];
  const shortestFirst = results.toSorted((a, b) => messageTokens(a) - messageTokens(b));
  for (const [index, result] of shortestFirst.entries()) {
    const share = Math.max(SHORTEST_TOKENS, left / (results.length - index));
    left -= Math.min(share, messageTokens(result));
    if (result.role !== 'tool' || messageTokens(result) <= share) continue;
    const text = await shortenedText(textOf(result.content), share, outputFolder);
    const loss = imagesOf(result.content).length > 0 ? IMAGE_LEFT_OUT : '';
    const back = messages.length - messages.indexOf(result);
    shortened.push({ back, content: [textBlock(text + loss)] });
  }
  return shortened.length > 0 ? shortened : undefined;
}

/** Within about that many tokens. A longer text is saved whole, and says where. */
export async function shortenedText(text: string, tokens: number, outputFolder: string) {
  const size = textTokens(text);
  if (size <= tokens) return text;
  return cutAndSaved(text, outputFolder, Math.floor((text.length * tokens) / size));
}
