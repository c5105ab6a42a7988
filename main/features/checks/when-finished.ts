import { messageOf } from '../../core/errors';
import type { EngineApi } from '../../engine/api/feature';
import type { Session } from '../../engine/session/session';
import type { Repositories } from '../worktrees';
import { CheckStopped, type ChecksOf } from './checks';

/** Runs the check when a worktree's agent finishes. Not for `-p`, which nobody would see it in. */
export function checkWhenFinished(
  { sessions, overview }: EngineApi,
  repositories: Repositories,
  checksOf: ChecksOf,
) {
  const running = new WeakSet<Session>();

  async function check({ workspace, handle }: Session, name: string) {
    const { repository, worktrees } = await repositories.of(workspace);
    try {
      await checksOf(repository).run(name, { reuse: true });
    } catch (error) {
      if (error instanceof CheckStopped || worktrees.signal.aborted) return;
      handle.notify(`The check could not be run. ${messageOf(error)}`, 'warning');
    }
  }

  sessions.changed.on((session) => {
    if (session.isAtWork) return void running.add(session);
    const { worktreeName } = session.workspace;
    if (!running.delete(session) || worktreeName === undefined || !overview.hasBeenShown) return;
    // Where the project itself is gone, there is nothing to check.
    if (session.summary.status === 'done') check(session, worktreeName).catch(() => undefined);
  });
}
