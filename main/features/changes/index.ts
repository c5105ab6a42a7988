import type { Dispose } from '../../core/emitter';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Repositories } from '../worktrees';
import { changeCommands, changeTopics } from './contract';
import { SessionDiffs } from './session-diff';

export type { SessionDiffs } from './session-diff';

/** A base that takes the work in changes the diff, though no file of the worktree changes. */
async function followBase(workspace: Workspace, repositories: Repositories): Promise<Dispose> {
  let tip: string | undefined;
  return (await repositories.of(workspace)).progress.on((measured) => {
    const own = measured.find(({ worktree }) => worktree.name === workspace.worktreeName);
    if (own?.progress?.baseCommit !== tip) workspace.changes.poke();
    tip = own?.progress?.baseCommit;
  });
}

export function createChanges(
  engine: EngineApi,
  repositories: Repositories,
): Feature & { diffs: SessionDiffs } {
  const { sessions } = engine;
  const diffs = new SessionDiffs();

  const commands = commandRoutes(changeCommands, {
    'changes/diff': async ({ sessionId, scope, path }) =>
      diffs.of(await sessions.get(sessionId), scope).hunks(path),
    'changes/lines': async ({ sessionId, scope, path }) =>
      diffs.of(await sessions.getInFolder(sessionId), scope).lines(path),
    'changes/images': async ({ sessionId, scope, path }) =>
      diffs.of(await sessions.getInFolder(sessionId), scope).images(path),
    'changes/revert': async ({ sessionId, scope, path, version, hunk }) =>
      diffs.of(await sessions.getInFolder(sessionId), scope).revert(path, version, hunk),
  });

  const topics = topicRoutes(changeTopics, {
    async changes({ sessionId, scope }, emit) {
      const session = await sessions.get(sessionId);
      const { workspace } = session;
      const hasBase = scope === 'base' && workspace.worktreeName !== undefined;
      const unfollow = hasBase ? await followBase(workspace, repositories) : undefined;
      const stop = diffs
        .of(session, scope)
        .subscribe((changes) => emit({ type: 'snapshot', changes }));
      return () => {
        stop();
        unfollow?.();
      };
    },
  });

  return { name: 'changes', commands, topics, diffs };
}
