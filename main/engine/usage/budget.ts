// Pauses an agent before the request that would follow a budget's end.
import type { AssistantMessage } from '../../core/messages';
import type { PluginApi } from '../../core/plugin';
import type { SessionHandle } from '../../core/session-handle';
import { dollars } from '../../usage/format';
import { dayOf, Ledger } from '../../usage/ledger';
import { isFree } from '../../usage/prices';
import { totalsOf } from '../../usage/report';
import { spentIn } from '../board/cost';
import { payerFor } from '../children/profile';
import { sessionBehind } from '../session/handles';
import type { Workspace } from '../workspace';

/** The number of the session's run that the daily budget paused last. */
const PAUSED_RUN_KEY = 'usage.pausedRun';

export function watchBudget(api: PluginApi, workspace: Workspace): void {
  const warnings = new WeakMap<SessionHandle, Set<string>>();

  api.on('before_request', async ({ model }, { session }) => {
    const stop = await reasonToPause(model, session, workspace);
    return stop === undefined ? undefined : { stop };
  });

  // Only a reply shows whether its provider gives a figure of its own.
  api.on('turn_end', async ({ message }, { session }) => {
    const given = warnings.get(session) ?? new Set<string>();
    warnings.set(session, given);
    for (const gap of await gapsInBudget(message, session, workspace)) {
      if (!given.has(gap)) session.notify(`The budget cannot be enforced: ${gap}`, 'warning');
      given.add(gap);
    }
  });
}

async function reasonToPause(model: string, session: SessionHandle, workspace: Workspace) {
  const { settings, home } = workspace.configuration;
  const { perRun, perDay } = settings.budget ?? {};
  if (!perRun && !perDay) return undefined;
  if (isFree({ model, api: sessionBehind(session).modelChoice.model?.api }, settings))
    return undefined;

  const payer = payerFor(sessionBehind(session)).handle;
  const { number, entries } = currentRun(payer);
  const { known } = await spentIn(entries, settings);
  if (perRun && known >= perRun) {
    const spent = `this run has cost ${dollars(known)}, and its budget is ${dollars(perRun)}`;
    return `Paused: ${spent}. Go on to allow as much again, or raise "budget.perRun".`;
  }
  if (!perDay) return undefined;
  const today = totalsOf(await Ledger.of(home).tallies(dayOf(Date.now())), settings).knownCost;
  const isGoingOn = payer.getState(PAUSED_RUN_KEY) === number - 1;
  if (today < perDay || (isGoingOn && known < perDay)) return undefined;
  payer.setState(PAUSED_RUN_KEY, number);
  const spent = `today has cost ${dollars(today)}, and the daily budget is ${dollars(perDay)}`;
  return `Paused: ${spent}. Go on to allow this agent one more run, or raise "budget.perDay".`;
}

async function gapsInBudget(reply: AssistantMessage, session: SessionHandle, workspace: Workspace) {
  const { settings } = workspace.configuration;
  const { perRun, perDay } = settings.budget ?? {};
  if (!perRun && !perDay) return [];
  const { unpriced } = await spentIn(currentRun(session).entries, settings);
  const gaps = [...unpriced].map(
    (model) => `the price of ${model} is unknown. Give it one in /usage, or in "modelOverrides".`,
  );
  const wasCut = reply.stop === 'aborted' || reply.stop === 'stopped';
  if (!reply.usage && !wasCut && !isFree(reply, settings)) {
    gaps.push(`${reply.model} does not count its tokens.`);
  }
  return gaps;
}

function currentRun(session: SessionHandle) {
  const { branch } = sessionBehind(session).journal.log;
  const ends = branch.flatMap(({ type }, index) => (type === 'run_end' ? [index] : []));
  return { number: ends.length, entries: branch.slice((ends.at(-1) ?? -1) + 1) };
}
