import type { WorktreeView } from '../backend/contract';

/** What each control in a worktree's title bar is given. */
export interface WorktreeProps {
  /** The project's own folder. */
  folder: string;
  worktree: WorktreeView;
}
