// A plugin's own compaction. It waits in the log for the next request, when no call is open.
import * as z from 'zod';
import type { HistoryReplacement } from '../../core/session-handle';
import { describeIssues } from '../../core/text/issues';
import { PhrasedError } from '../../core/text/phrase';
import { historyTokens } from '../../providers/tokens';
import { afterCompaction } from '../log/compaction-records';
import type { Journal } from '../log/journal';
import { hiddenBlock } from '../log/message-parts';

const KEY = 'coppice.replacement';
/** `from` counts all of the session's messages. */
const waiting = z.object({ text: z.string(), from: z.int() });

export function askForReplacement({ text, keep = 0 }: HistoryReplacement, journal: Journal): void {
  const { data: value, error } = waiting.safeParse({
    text,
    from: journal.projection.messageCount - keep,
  });
  if (!value) throw new PhrasedError(describeIssues(error));
  journal.set({ type: 'state', key: KEY, value });
}

export async function replaceIfAsked(journal: Journal): Promise<void> {
  const { messages, messageCount, compaction, contextTokens, state } = journal.projection;
  const { data } = waiting.safeParse(state.get(KEY));
  if (!data) return;
  const first = compaction ? 1 : 0;
  let start = Math.min(
    messages.length,
    Math.max(first, messages.length - (messageCount - data.from)),
  );
  while (start > first && messages[start]?.role === 'tool') start--;
  const replacement = { kept: messages.length - start, content: [hiddenBlock(data.text)] };
  const fixed = Math.max(0, contextTokens - historyTokens(messages));
  journal.append({ type: 'state', key: KEY, value: null });
  journal.append({
    type: 'compaction',
    ...replacement,
    summary: data.text,
    tokensBefore: fixed + historyTokens(messages),
    tokensAfter: fixed + historyTokens(afterCompaction(messages, replacement)),
  });
  await journal.log.settle();
}
