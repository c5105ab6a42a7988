// Worktrees that an agent makes for its children.
import type { Session, Sessions } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { succeeds } from '../../platform/files/entries';
import { findRepository } from '../../platform/git/repository';
import { namingFor, type Repositories } from '../worktrees';

/** From the latest commit of the parent's branch. Its set-up goes on, in the sandbox. */
export async function createWorktreeFor(
  repositories: Repositories,
  parent: Session,
  about: string,
) {
  const { git } = parent.workspace;
  const { worktrees, subfolder } = await repositories.of(parent.workspace);
  const checkout = git.at((await findRepository(git))?.root ?? git.cwd);
  const creation = { ...namingFor(about), subfolder, checkout, byAgent: true };
  const worktree = await worktrees.create(creation);
  return { worktree, workspace: await worktrees.workspaceOf(worktree) };
}

/** `undefined` if the worktree has been removed. An archived one is brought back. */
export async function reopenWorktree(
  repositories: Repositories,
  parent: Session,
  { name, createdAt }: Pick<Worktree, 'name' | 'createdAt'>,
) {
  const { worktrees } = await repositories.of(parent.workspace);
  const worktree = await worktrees.store.records.find(name);
  if (worktree?.createdAt !== createdAt) return undefined;
  if (worktree.state === 'archived') await worktrees.ready(name);
  return { worktree, workspace: await worktrees.workspaceOf(worktree) };
}

/** Returns whether the worktree is gone. Any doubt keeps it. */
export function removeIfUnchanged(repositories: Repositories, parent: Session, name: string) {
  const located = repositories.of(parent.workspace);
  return succeeds(located.then(({ worktrees }) => worktrees.remove(name)));
}

/** Lists a copy of the conversation, in place of the last run's unless someone has gone on in that. */
export async function listForReview(
  sessions: Sessions,
  child: Session,
  copyId: string | undefined,
) {
  // Without the subagent's prompt, and with no more permission than it had.
  const entries = child.journal.log.branch.filter(({ type }) => type !== 'epoch');
  const copy = await sessions.copy(child, entries, child.workspace);
  copy.prefer({ mode: child.handle.info().mode });
  const earlier = copyId ? await sessions.get(copyId).catch(() => undefined) : undefined;
  const isUntouched = earlier?.journal.log.branch.every(
    (entry) => entry.type !== 'message' || child.journal.log.tree.get(entry.id),
  );
  if (earlier && isUntouched) await sessions.delete(earlier.id).catch(() => undefined);
  return copy.id;
}

export function pathsNote(parent: Session, { cwd }: Workspace): string {
  const theirs = parent.workspace.cwd;
  return (
    `You work in a git worktree of your own, ${cwd}. A path under ${theirs} that you are given ` +
    `means the same path under ${cwd}: use yours, and change nothing under ${theirs}. ` +
    'Changes that are not committed there are missing here, so read a file before you edit it.'
  );
}
