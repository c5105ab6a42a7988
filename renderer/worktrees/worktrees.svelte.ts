import type { Backend } from '../backend/backend.svelte';
import type { WorktreeView } from '../backend/contract';
import { live } from '../ui/live.svelte';

/** A project's worktrees, oldest first. `undefined` until the engine has answered. */
export function worktreesOf(backend: Backend, folder: string): WorktreeView[] | undefined {
  return live(backend, 'worktrees', { folder })?.worktrees;
}

/** The worktree that a session works in. Not a later one that has taken the same name. */
export function worktreeOf(
  backend: Backend,
  folder: string,
  session: { cwd: string; createdAt: number },
) {
  const holds = ({ path }: WorktreeView) =>
    session.cwd.startsWith(path) && /^([\\/]|$)/.test(session.cwd.slice(path.length));
  return worktreesOf(backend, folder)?.find(
    (each) => holds(each) && each.createdAt <= session.createdAt,
  );
}
