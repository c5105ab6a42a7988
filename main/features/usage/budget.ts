// Pauses an agent before the request that would follow a budget's end.
import type { AssistantMessage } from '../../core/messages';
import type { PluginApi } from '../../core/plugin';
import { msg } from '../../core/text/phrase';
import type { Budget } from '../../engine/session/hosting';
import { payerFor } from '../../engine/session/profile';
import type { Session, Sessions } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { estimate, sizeOf } from '../../providers/meter';
import { dollars, isFree, priceOf } from '../../providers/prices';
import { dayOf, SpendingLog } from '../../providers/spending-log';
import { spentIn } from './cost';
import { totalsOf } from './report';

/** The number of the session's run that the daily budget paused last. */
const PAUSED_RUN_KEY = 'usage.pausedRun';

export function watchBudget(
  api: PluginApi,
  workspace: Workspace,
  sessions: Sessions,
  spending: SpendingLog,
): void {
  api.on('before_request', async ({ model }, { session }) => {
    const stop = await reasonToPause(model, sessions.of(session), spending);
    return stop === undefined ? undefined : { stop };
  });

  api.on('turn_end', async ({ message }, { session }) => {
    const { perRun, perDay } = workspace.configuration.settings.budget ?? {};
    if ((perRun || perDay) && !message.usage) await countByEstimate(message, sessions.of(session));
  });
}

export function budgetOf(session: Session): Budget {
  const spending = new SpendingLog(session.workspace.configuration.home.usageFolder);
  return {
    reasonToPause: (model) => reasonToPause(model, session, spending),
    async allowance(model) {
      const { settings } = session.workspace.configuration;
      const { perRun, perDay } = settings.budget ?? {};
      if ((!perRun && !perDay) || isFree({ model }, settings)) return undefined;
      if (!perDay) return perRun;
      const today = totalsOf(await spending.tallies(dayOf(Date.now())), settings).knownCost;
      return Math.min(perRun || Infinity, today < perDay ? perDay - today : perDay);
    },
  };
}

async function reasonToPause(model: string, session: Session, spending: SpendingLog) {
  const { settings } = session.workspace.configuration;
  const { perRun, perDay } = settings.budget ?? {};
  if (!perRun && !perDay) return undefined;
  if (isFree({ model, api: session.modelChoice.model?.api }, settings)) return undefined;

  const payer = payerFor(session);
  const { number, entries } = currentRun(payer);
  const { known, unpriced } = await spentIn(entries, settings);
  const tallies = perDay ? await spending.tallies(dayOf(Date.now())) : [];
  // Only a whole reply shows whether its provider gives a figure of its own.
  const wasUnpricedToday = tallies.some(
    (tally) =>
      tally.model === model &&
      tally.requests > tally.estimated &&
      totalsOf([tally], settings).unpriced > 0,
  );
  const [unknown] = wasUnpricedToday ? [model] : unpriced;
  if (unknown) {
    const remedy = msg`Set its price in /usage, or in "modelOverrides", and go on.`;
    return msg`Paused: the price of ${unknown} is unknown, so the budget cannot count it. ${remedy}`;
  }
  if (perRun && known >= perRun) {
    return msg`Paused: this run has cost ${dollars(known)}, and its budget is ${dollars(perRun)}. Go on to allow as much again, or raise "budget.perRun".`;
  }
  if (!perDay) return undefined;
  const today = totalsOf(tallies, settings).knownCost;
  const isGoingOn = payer.handle.getState(PAUSED_RUN_KEY) === number - 1;
  if (today < perDay || (isGoingOn && known < perDay)) return undefined;
  payer.handle.setState(PAUSED_RUN_KEY, number);
  return msg`Paused: today has cost ${dollars(today)}, and the daily budget is ${dollars(perDay)}. Go on to allow this agent one more run, or raise "budget.perDay".`;
}

/** A server that counts no tokens, or a reply that is cut each time, must not run for free. */
async function countByEstimate(reply: AssistantMessage, session: Session): Promise<void> {
  const { journal, workspace } = session;
  const { epoch, messages } = journal.projection;
  const replyAt = messages.findLastIndex(({ role }) => role === 'assistant');
  if (!epoch || reply.stop === 'aborted') return;
  const usage = estimate({ ...epoch, messages: messages.slice(0, replyAt) }, sizeOf(reply));
  // The provider's own figure would have come at the end, so no price is missing.
  const isCut = reply.stop === 'stopped';
  if (isCut && !(await priceOf(reply, usage, workspace.configuration.settings))) return;
  journal.append({ type: 'usage', purpose: 'estimate', model: reply.model, usage });
}

function currentRun(session: Session) {
  const { branch } = session.journal.log;
  const ends = branch.flatMap(({ type }, index) => (type === 'run_end' ? [index] : []));
  return { number: ends.length, entries: branch.slice((ends.at(-1) ?? -1) + 1) };
}
