// The Commit dialog, for a worktree and for the project's own folder alike.
import type { CommandParams } from '../../contract';
import { CoppiceError } from '../../core/errors';
import type { Services } from '../../engine/api/feature';
import { idOf } from '../../platform/git/history';
import { currentCommit, statusOf } from '../worktrees/work';
import { committerIn, whileIdle } from './checkouts';
import { commitAll } from './commit';
import type { CommitDraft } from './contract';
import { draftMessage } from './drafting';
import { plainMessage } from './messages';

type Target = CommandParams<'commit/draft'>['target'];

export async function draftCommit(target: Target, services: Services): Promise<CommitDraft> {
  const { git, worktree, session, worktrees } = await find(target, services);
  if (!(await git.ask(['rev-parse', '--verify', '--quiet', 'HEAD']))) {
    const files = (await statusOf(git)).map(({ path }) => path);
    return { message: plainMessage('First commit', files), files, problem: null };
  }
  const to = await currentCommit(git, worktree?.prepared);
  return draftMessage({ git, from: 'HEAD', to }, session, worktrees.signal);
}

export async function createCommit(target: Target, message: string, services: Services) {
  const { git, worktree, session, worktrees, subfolder, progress } = await find(target, services);
  const { signal } = worktrees;
  let isMade = false;
  if (worktree) {
    isMade = await whileIdle(worktrees, worktree, signal, (committer, { prepared }) =>
      commitAll(committer, () => message, prepared),
    );
    progress.refresh(worktree.name);
  } else if (session) {
    if (session.isAtWork) throw new CoppiceError('failed', 'The agent is working. Stop it first.');
    const settings = await worktrees.settings(subfolder);
    const committer = committerIn(session.workspace, git.cwd, settings, signal);
    isMade = await commitAll({ ...committer, steps: worktrees.store.gitSteps }, () => message);
  }
  if (!isMade) throw new CoppiceError('failed', 'There is nothing to commit.');
  return { commit: await idOf(git, 'HEAD') };
}

async function find(target: Target, { repositories, sessions }: Services) {
  if ('name' in target) {
    const located = await repositories.at(target.folder);
    const worktree = await located.worktrees.store.get(target.name);
    const session = await located.worktrees.agentOf(worktree);
    return { ...located, worktree, session, git: located.worktrees.store.git.at(worktree.path) };
  }
  const session = await sessions.get(target.sessionId);
  await sessions.refuseIfWorktreeIsGone(session);
  const { git, worktreeName } = session.workspace;
  const located = await repositories.of(session.workspace);
  const worktree = worktreeName ? await located.worktrees.store.get(worktreeName) : undefined;
  const root = worktree?.path ?? (await git.ask(['rev-parse', '--show-toplevel'])) ?? git.cwd;
  return { ...located, worktree, session, git: git.at(root) };
}
