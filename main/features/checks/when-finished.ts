import { messageOf } from '../../core/errors';
import type { Services } from '../../engine/api/feature';
import type { AgentSession } from '../../engine/session/agent-session';
import { Checks, CheckStopped } from './checks';

/** Runs the check when a worktree's agent finishes. Not for `-p`, which nobody would see it in. */
export function checkWhenFinished(
  services: Pick<Services, 'sessions' | 'repositories' | 'overview'>,
) {
  const { sessions, repositories, overview } = services;
  const running = new WeakSet<AgentSession>();

  async function check({ workspace, handle }: AgentSession, name: string) {
    const { repository, worktrees } = await repositories.of(workspace);
    try {
      await repository.part(Checks).run(name, { reuse: true });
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
