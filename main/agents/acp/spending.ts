// What a hosted agent says that it has used.
import { isObject, type JsonObject } from '../../core/json';
import { msg, wordsOf } from '../../core/text/phrase';
import type { Session } from '../../engine/session/session';
import { priceOf } from '../../providers/prices';
import { SpendingLog } from '../../providers/spending-log';

/** `answers` are those to a run's prompts. `cost` is in US dollars, if the agent gave a figure. */
export async function recordSpending(
  session: Session,
  model: string,
  answers: JsonObject[],
  cost: number | undefined,
): Promise<void> {
  const counted = answers.map(({ usage }) => usage).filter(isObject);
  if (counted.length === 0 && cost === undefined) return;
  const sum = (key: string) =>
    counted
      .map((usage) => Number(usage[key]))
      .reduce((all, each) => all + (Number.isFinite(each) && each > 0 ? each : 0), 0);
  const tokens = {
    input: sum('inputTokens'),
    output: sum('outputTokens'),
    cacheRead: sum('cachedReadTokens'),
    cacheWrite: sum('cachedWriteTokens'),
  };
  const usage = { ...tokens, cost };
  const { home, settings } = session.workspace.configuration;
  session.journal.append({ type: 'usage', purpose: 'conversation', model, usage });
  const priced = (await priceOf({ model }, usage, settings)) ?? { cost: null };
  await new SpendingLog(home.usageFolder)
    .record({ at: Date.now(), model, purpose: 'conversation', usage: tokens, ...priced })
    .catch((error: unknown) =>
      session.handle.notify(
        msg`Spending cannot be recorded, so /usage and the daily budget will count too little: ${wordsOf(error)}`,
        'warning',
      ),
    );
}
