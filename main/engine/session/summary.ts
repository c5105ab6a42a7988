// What the list shows of a session, and how an agent that is at rest came to be so.
import type { EndCause } from '../../core/hooks';
import { isLocked } from '../../platform/files/lock';
import {
  endedByClosing,
  holdsRestore,
  isPlanning,
  type Ending,
  type SavedSession,
} from '../log/listing';
import type { SessionSummary } from '../workspace/contract';
import type { Approval } from './approval-contract';
import { progressIn } from './checklist';
import type { SessionStatus } from './contract';
import type { RunHost } from './run';
import { titleFor } from './titles';

const AFTER: Record<EndCause, SessionStatus> = {
  done: 'done',
  aborted: 'idle',
  max_turns: 'limit',
  error: 'failed',
  refusal: 'failed',
  context_limit: 'failed',
  stopped: 'failed',
};

const OUT_OF_CREDIT = /^The account is out of credit/;

/** The status of a session that has messages, and that this process is not running. */
export function statusAtRest(ending: Ending, lockedByOther: boolean): SessionStatus {
  if (ending.lastEnd?.cutOff) return 'limit';
  if (ending.lastEnd && !endedByClosing(ending)) return AFTER[ending.lastEnd.cause];
  return lockedByOther ? 'elsewhere' : 'interrupted';
}

function standingOf(status: SessionStatus, ending: Ending) {
  const { failure, error = '' } = (status === 'failed' && ending.lastEnd) || {};
  // A sleep cuts the stream or the network, and a quota comes back. A wrong key stays wrong.
  const passes =
    failure === 'transient' || failure === 'unreachable' || OUT_OF_CREDIT.test(String(error));
  return {
    status,
    hasPlan: status === 'done' && isPlanning(ending),
    checklist: progressIn(ending),
    problem: error || null,
    canContinue: passes || status === 'interrupted',
  };
}

/** What the sidebar and the board show of a session that is in memory. */
export function summaryOf(
  { id, workspace, journal, feed, inbox }: RunHost,
  status: SessionStatus,
  approval: Approval | null,
  runningSince: number | null,
): SessionSummary {
  const { projection, log } = journal;
  const call = feed.runningCall;
  const { title = projection.title, archived = false } = journal.label;
  const hasStarted = projection.title !== '';
  return {
    id,
    projectId: workspace.projectId,
    cwd: workspace.cwd,
    // The first message may wait for minutes while its worktree is set up.
    title: title || (inbox.first ? titleFor({ journal }, inbox.first.text).title : ''),
    archived,
    hasStarted,
    holdsRestore: !hasStarted && holdsRestore(log.tree.all),
    ...standingOf(status, projection),
    activity: call ? { tool: call.tool, summary: call.summary } : null,
    approval,
    runningSince,
    createdAt: log.header.createdAt,
    worktreeCreatedAt: log.header.worktreeCreatedAt,
    updatedAt: projection.updatedAt || log.header.createdAt,
    restoredAt: projection.restoredAt,
  };
}

/** What they show of one that is only on disk. */
export async function savedSummaryOf(
  saved: SavedSession,
  projectId: string,
): Promise<SessionSummary> {
  const { path, ending, ...facts } = saved;
  const hasStarted = facts.title !== '';
  const lockedByOther = hasStarted && !ending.lastEnd && (await isLocked(path));
  return {
    ...facts,
    projectId,
    hasStarted,
    ...standingOf(hasStarted ? statusAtRest(ending, lockedByOther) : 'idle', ending),
    activity: null,
    approval: null,
    runningSince: null,
  };
}
