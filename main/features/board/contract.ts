import type { ThinkingLevel } from '../../core/models';
import type { Mode } from '../../core/permissions';
import { define, id, path } from '../../engine/api/define';
import { oneWorktree } from '../worktrees/contract';

export interface CheckResult {
  command: string;
  passed: boolean;
  /** The end of what it printed. */
  output: string;
  /** What set-up lacks, if that is why it failed. */
  problem?: string;
  /** A commit of the files that were checked. */
  commit: string;
  /** The trees that it holds for: that commit's, and the same with the files that it left behind. */
  trees: string[];
  finishedAt: number;
  durationMs: number;
}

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

export interface Figures {
  /** In US dollars. `null` if a price is unknown. */
  cost: number | null;
  /** What it has changed. `null` in a worktree, whose progress tells that. */
  lines: { files: number; added: number; removed: number } | null;
}

export const boardCommands = {
  'session/figures': define<Figures>()('viewer', { sessionId: id }),
  /** What the settings give a new agent in that folder. */
  'session/defaults': define<{ model?: string; thinking?: ThinkingLevel; mode: Mode }>()('owner', {
    folder: path,
  }),
  /** Returns when it has ended. `null` where no check is set, or if it was stopped. */
  'check/run': define<CheckResult | null>()('owner', oneWorktree),
  'check/cancel': define()('owner', oneWorktree),
};

export const boardTopics = {
  checks: define<{ type: 'snapshot'; checks: CheckView[] }>()('viewer', { folder: path }),
  /** What the running check prints, else what the latest did. */
  'check/output': define<{ type: 'snapshot' | 'more'; text: string }>()('viewer', oneWorktree),
};
