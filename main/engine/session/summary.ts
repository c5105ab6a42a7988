import { holdsRestore, isPlanning } from '../log/listing';
import type { SessionSummary } from '../workspace/contract';
import type { Approval } from './approval-contract';
import { progressIn } from './checklist';
import type { SessionStatus } from './contract';
import { labelOf } from './labels';
import type { RunHost } from './run';
import { standingOf } from './standing';

/** What the sidebar and the board show of a session that is in memory. */
export function summaryOf(
  { id, workspace, journal, feed, inbox }: RunHost,
  status: SessionStatus,
  approval: Approval | null,
  runningSince: number | null,
): SessionSummary {
  const { projection, log } = journal;
  const call = feed.runningCall;
  const { title = projection.title, archived = false } = labelOf(log);
  const hasStarted = projection.title !== '';
  return {
    id,
    projectId: workspace.projectId,
    cwd: workspace.cwd,
    // The first message may wait for minutes while its worktree is set up.
    title: title || (/\S.{0,79}/u.exec(inbox.first?.text ?? '')?.[0].trim() ?? ''),
    archived,
    hasStarted,
    holdsRestore: !hasStarted && holdsRestore(log.tree.all),
    status,
    activity: call ? { tool: call.tool, summary: call.summary } : null,
    approval,
    hasPlan: status === 'done' && isPlanning(projection),
    checklist: progressIn(projection),
    ...standingOf(status, projection.lastEnd),
    runningSince,
    createdAt: log.header.createdAt,
    worktreeCreatedAt: log.header.worktreeCreatedAt,
    updatedAt: projection.updatedAt || log.header.createdAt,
    restoredAt: projection.restoredAt,
  };
}
