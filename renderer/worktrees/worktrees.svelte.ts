import type { Backend } from '../backend/backend.svelte';
import type { RemovedWorktree, SessionSummary, WorktreeView } from '../backend/contract';
import { live } from '../ui/live.svelte';

type Conversation = Pick<SessionSummary, 'cwd' | 'createdAt' | 'worktreeCreatedAt'>;

/** What each control in a worktree's title bar is given. */
export interface WorktreeProps {
  /** The project's own folder. */
  folder: string;
  worktree: WorktreeView;
}

const DAY_MS = 86_400_000;

/** A project's worktrees, oldest first. `undefined` until the engine has answered. */
export function worktreesOf(backend: Backend, folder: string): WorktreeView[] | undefined {
  return live(backend, 'worktrees', { folder })?.worktrees;
}

/** The removed worktrees that can still be restored, the latest first. */
export function removedOf(backend: Backend, folder: string): RemovedWorktree[] | undefined {
  return live(backend, 'worktree/removed', { folder })?.removed;
}

/** How far the work of a worktree has got, if it has none since its latest landing. */
export function landedOf(
  backend: Backend,
  folder: string,
  { name, createdAt }: Pick<WorktreeView, 'name' | 'createdAt'>,
) {
  return live(backend, 'landed', { folder })?.landed.find(
    (each) => each.name === name && each.createdAt === createdAt,
  );
}

export function daysLeft({ keptUntil }: RemovedWorktree): number {
  return Math.max(1, Math.round((keptUntil - Date.now()) / DAY_MS));
}

/** The worktree that a session works in. Not another that has the same name. */
export function worktreeOf(backend: Backend, folder: string, session: Conversation) {
  return worktreesOf(backend, folder)?.find((each) => belongsTo(session, each));
}

/** Whether a session works in a worktree. For a session of release 0.1.0, only the time tells. */
export function belongsTo(
  { cwd, createdAt, worktreeCreatedAt }: Conversation,
  worktree: Pick<WorktreeView, 'path' | 'createdAt'>,
): boolean {
  if (!cwd.startsWith(worktree.path) || !/^([\\/]|$)/.test(cwd.slice(worktree.path.length)))
    return false;
  return worktreeCreatedAt === undefined
    ? worktree.createdAt <= createdAt
    : worktree.createdAt === worktreeCreatedAt;
}
