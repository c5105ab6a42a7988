// What the list shows of a session, and how an agent that is at rest came to be so.
import type { EndCause } from '../../core/hooks';
import { msg } from '../../core/text/phrase';
import { isLocked } from '../../platform/files/lock';
import { shownAgentName } from '../log/agent-names';
import {
  endedByClosing,
  FAILED_JOB_KEY,
  hasProposedPlan,
  holdsRestore,
  isPlanning,
  type Ending,
  type SavedSession,
} from '../log/listing';
import type { SessionSummary } from '../workspace/contract';
import { progressIn } from './checklist';
import type { SessionStatus } from './contract';
import { delegationLock, wasLeftDelegating } from './delegation';
import { QUEUE_KEY } from './inbox';
import type { RunHost } from './run';
import { titleFor } from './titles';

const AFTER: Record<EndCause, SessionStatus> = {
  done: 'done',
  aborted: 'idle',
  max_turns: 'limit',
  error: 'failed',
  refusal: 'failed',
  context_limit: 'failed',
  stopped: 'limit',
};

const OUT_OF_CREDIT = /^The account is out of credit/;

/** The status of a session that this process is not running. */
export function statusAtRest(ending: Ending, lockedByOther: boolean): SessionStatus {
  const { lastEnd } = ending;
  const isOver = lastEnd && !endedByClosing(ending) && !wasLeftDelegating(ending);
  if (isOver) return lastEnd.cutOff ? 'limit' : AFTER[lastEnd.cause];
  return lockedByOther ? 'elsewhere' : 'interrupted';
}

/** Whether another process is running the session, or its subagents. */
export async function isRunElsewhere(path: string, ending: Ending): Promise<boolean> {
  if (wasLeftDelegating(ending)) return isLocked(delegationLock(path));
  return !ending.lastEnd && isLocked(path);
}

function outcomeOf(status: SessionStatus, ending: Ending) {
  const { failure, error } = (/failed|limit/.test(status) && ending.lastEnd) || {};
  // A sleep cuts the stream or the network, and a quota comes back. A wrong key stays wrong.
  const passes =
    failure === 'transient' || failure === 'unreachable' || OUT_OF_CREDIT.test(String(error));
  const isPlanned = status === 'done' && isPlanning(ending);
  const isCutOff = status === 'interrupted' && wasLeftDelegating(ending);
  return {
    status,
    awaitsFirstRun: Boolean(waitingToBegin(ending)),
    hasPlan: isPlanned && hasProposedPlan(ending),
    awaitsReply: isPlanned && !hasProposedPlan(ending),
    failedJob: (ending.state.get(FAILED_JOB_KEY) ?? null) as SessionSummary['failedJob'],
    checklist: progressIn(ending),
    problem: isCutOff ? msg`Its subagents were cut off before they had finished.` : error || null,
    canContinue: passes || status === 'interrupted',
  };
}

/** How many messages wait for its first run. `undefined` once it has run, or if none ever did. */
function waitingToBegin({ messageCount, lastEnd, state }: Ending): number | undefined {
  const queued = state.get(QUEUE_KEY);
  return messageCount === 0 && !lastEnd && Array.isArray(queued) ? queued.length : undefined;
}

/** What the sidebar and the board show of a session that is in memory. */
export function summaryOf(
  session: RunHost,
  now: Pick<SessionSummary, 'status' | 'approval' | 'question' | 'runningSince'>,
): SessionSummary {
  const { id, workspace, journal, feed, inbox, children, isAtWork, isRunning } = session;
  const { projection, log } = journal;
  // A team's members are listed themselves.
  const subagents = children.all.filter(({ origin }) => origin?.profile.kind !== 'member');
  const outage = [session, ...subagents].find((each) => each.outage)?.outage;
  const call = feed.runningCall;
  const { title = projection.title, archived = false, dismissed } = journal.label;
  const hasStarted = projection.title !== '';
  const own: SessionSummary = {
    id,
    projectId: workspace.projectId,
    cwd: workspace.cwd,
    // The first message is not logged until its model has been found.
    title: title || (inbox.first ? titleFor({ journal }, inbox.first.text).title : ''),
    archived,
    dismissed,
    hasStarted,
    holdsRestore: !hasStarted && holdsRestore(log.tree.all),
    ...outcomeOf(now.status, projection),
    ...(outage && { problem: outage }),
    isDelegating: isAtWork && !isRunning,
    activity: call ? { tool: call.tool, summary: call.summary } : null,
    awaitsJob: false,
    ...now,
    createdAt: log.header.createdAt,
    worktreeCreatedAt: log.header.worktreeCreatedAt,
    agent: log.header.agent && shownAgentName(log.header.agent),
    updatedAt: projection.updatedAt || log.header.createdAt,
    restoredAt: projection.restoredAt,
  };
  return session.parts.reduce((summary, part) => Object.assign(summary, part.summary?.()), own);
}

/** What they show of one that is only on disk. */
export async function savedSummaryOf(
  saved: SavedSession,
  projectId: string,
): Promise<SessionSummary> {
  const { path, ending, ...facts } = saved;
  const hasStarted = facts.title !== '';
  const lockedByOther = hasStarted && (await isRunElsewhere(path, ending));
  // A first message that was taken back during the set-up has left only its title.
  const isIdle = !hasStarted || (waitingToBegin(ending) === 0 && !lockedByOther);
  return {
    ...facts,
    projectId,
    hasStarted,
    ...outcomeOf(isIdle ? 'idle' : statusAtRest(ending, lockedByOther), ending),
    isDelegating: false,
    activity: null,
    awaitsJob: false,
    approval: null,
    question: null,
    runningSince: null,
  };
}
