import * as z from 'zod';
import type { ConflictHunk } from '../../review/conflict-markers';
import type { ConflictedFile } from '../../review/trial-merge';
import { define, path } from './define';

export type { ConflictedFile, ConflictHunk };

export interface ConflictSide {
  type: 'worktree' | 'base';
  /** Of the worktree, or of the base branch. */
  name: string;
  /** That of the worktree's agent, else the name. */
  title: string;
}

export interface Conflict {
  /** The first is always a worktree. */
  sides: [ConflictSide, ConflictSide];
  /** From the root of the repository. */
  files: string[];
  /** Differs whenever the hunks may. */
  version: string;
}

export interface ConflictForecast {
  conflicts: Conflict[];
  /** What could not be tried, and why. */
  problems: string[];
}

const name = z.string().max(500);

export const reviewCommands = {
  'conflicts/list': define<ConflictForecast>()('owner', { folder: path }),
  /** Without `second`, those with the base. Empty once the conflict has passed. */
  'conflicts/hunks': define<ConflictedFile[]>()('owner', {
    folder: path,
    first: name,
    second: z.optional(name),
  }),
};

export const reviewTopics = {
  conflicts: define<{ type: 'snapshot' } & ConflictForecast>()('owner', { folder: path }),
};
