import type { SessionStatus, SessionSummary, WorktreeView } from '../backend/contract';
import { t } from '../locale';

/** What an agent is doing, or how it came to rest. */
export function stepOf(session: SessionSummary, worktree: WorktreeView | undefined): string {
  const { status, activity, hasPlan } = session;
  if (status === 'working' && worktree?.state === 'preparing') return t.board.settingUp;
  if (status === 'working' && activity)
    return `${t.tools.verbs[activity.tool] ?? activity.tool} ${activity.summary}`;
  if (worktree?.state === 'missing') return t.board.missing;
  return hasPlan ? t.board.hasPlan : t.status[status];
}

/** A plan that waits must not look like finished work. */
export function looksOf({ status, hasPlan }: SessionSummary): SessionStatus {
  return hasPlan ? 'approval' : status;
}
