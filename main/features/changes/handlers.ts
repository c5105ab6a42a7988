import type { Dispose } from '../../core/emitter';
import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Repositories } from '../worktrees/repositories';
import type { changeCommands, changeTopics } from './contract';
import { reviewOf } from './session-diff';

/** A base that takes the work in changes the diff, though no file of the worktree changes. */
async function followBase(workspace: Workspace, repositories: Repositories): Promise<Dispose> {
  let tip: string | undefined;
  return (await repositories.of(workspace)).progress.on((measured) => {
    const own = measured.find(({ worktree }) => worktree.name === workspace.worktreeName);
    if (own?.progress?.baseCommit !== tip) workspace.changes.poke();
    tip = own?.progress?.baseCommit;
  });
}

export const changeHandlers: CommandHandlers<typeof changeCommands> = {
  'changes/diff': async ({ sessionId, scope, path }, { sessions }) =>
    reviewOf(await sessions.get(sessionId), scope).hunks(path),
  'changes/revert': async ({ sessionId, scope, path, version, hunk }, { sessions }) =>
    reviewOf(await sessions.get(sessionId), scope).revert(path, version, hunk),
};

export const changeFeeds: TopicHandlers<typeof changeTopics> = {
  async changes({ sessionId, scope }, emit, { sessions, repositories }) {
    const session = await sessions.get(sessionId);
    const { workspace } = session;
    const hasBase = scope === 'base' && workspace.worktreeName !== undefined;
    const unfollow = hasBase ? await followBase(workspace, repositories) : undefined;
    const stop = reviewOf(session, scope).subscribe((changes) =>
      emit({ type: 'snapshot', changes }),
    );
    return () => {
      stop();
      unfollow?.();
    };
  },
};
