// The Commit dialog, for a worktree and for the project's own folder alike.
import { CoppiceError } from '../../core/text/phrase';
import type { ParamsOf } from '../../engine/api/define';
import type { Sessions } from '../../engine/session/session';
import { findId, idOf } from '../../platform/git/history';
import { currentCommit, statusOf, type Repositories } from '../worktrees';
import { committerIn, whileIdle } from './checkouts';
import { commitAll } from './commit';
import type { CommitDraft, landingCommands } from './contract';
import { draftMessage } from './drafting';
import { plainMessage } from './messages';

type Target = ParamsOf<(typeof landingCommands)['commit/draft']>['target'];
type Finders = { repositories: Repositories; sessions: Sessions };

export async function draftCommit(target: Target, finders: Finders): Promise<CommitDraft> {
  const { git, worktree, session, worktrees } = await find(target, finders);
  if (!(await findId(git, 'HEAD'))) {
    const files = (await statusOf(git)).map(({ path }) => path);
    return { message: plainMessage('First commit', files), files, problem: null };
  }
  const to = await currentCommit(git, worktree?.prepared);
  return draftMessage({ git, from: 'HEAD', to }, session, worktrees.signal);
}

export async function createCommit(target: Target, message: string, finders: Finders) {
  const { git, worktree, session, worktrees, subfolder, progress } = await find(target, finders);
  const { signal } = worktrees;
  let isMade = false;
  if (worktree) {
    isMade = await whileIdle(worktrees, worktree, signal, (committer, { prepared }) =>
      commitAll(committer, () => message, prepared),
    );
    progress.refresh(worktree.name);
  } else if (session) {
    if (session.isAtWork) throw CoppiceError.failed`The agent is working. Stop it first.`;
    const settings = await worktrees.settings(subfolder);
    const committer = committerIn(session.workspace, git.cwd, settings, signal);
    isMade = await commitAll({ ...committer, steps: worktrees.store.gitSteps }, () => message);
  }
  if (!isMade) throw CoppiceError.failed`There is nothing to commit.`;
  return { commit: await idOf(git, 'HEAD') };
}

async function find(target: Target, { repositories, sessions }: Finders) {
  if ('name' in target) {
    const located = await repositories.at(target.folder);
    const worktree = await located.worktrees.store.get(target.name);
    const session = await located.worktrees.agentOf(worktree);
    return { ...located, worktree, session, git: located.worktrees.store.git.at(worktree.path) };
  }
  const session = await sessions.getInFolder(target.sessionId);
  const { git, worktreeName } = session.workspace;
  const located = await repositories.of(session.workspace);
  const worktree = worktreeName ? await located.worktrees.store.get(worktreeName) : undefined;
  const root = worktree?.path ?? (await git.ask(['rev-parse', '--show-toplevel'])) ?? git.cwd;
  return { ...located, worktree, session, git: git.at(root) };
}
