import { define, path } from '../../engine/api/define';
import { oneWorktree } from '../worktrees/contract';
import type { CheckResult } from './records';

export type { CheckResult };

export interface CheckView {
  /** The worktree's. */
  name: string;
  /** `null` where `worktree.check` is not set. */
  command: string | null;
  state: 'idle' | 'waiting' | 'running';
  /** `stale` means that the files, or the command, have changed since. */
  latest:
    | (Pick<CheckResult, 'passed' | 'problem' | 'finishedAt' | 'durationMs'> & { stale: boolean })
    | null;
}

export const checkCommands = {
  /** Returns when it has ended. `null` where no check is set, or if it was stopped. */
  'check/run': define<CheckResult | null>()('owner', oneWorktree),
  'check/cancel': define()('owner', oneWorktree),
  /** Tells the worktree's agent why the latest check failed. */
  'check/handBack': define()('owner', oneWorktree),
};

export const checkTopics = {
  checks: define<{ type: 'snapshot'; checks: CheckView[] }>()('viewer', { folder: path }),
  /** What the running check prints, else what the latest did. */
  'check/output': define<{ type: 'snapshot' | 'more'; text: string }>()('viewer', oneWorktree),
};
