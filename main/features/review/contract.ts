import * as z from 'zod';
import { orSay } from '../../core/text/issues';
import { msg, type Words } from '../../core/text/phrase';
import { define, id, path } from '../../engine/api/define';
import type { ConflictHunk } from './conflict-markers';
import type { Problem } from './forecaster';
import type { Located } from './message';
import type { Comment } from './record';
import type { ConflictedFile } from './trial-merge';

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
  problems: Problem[];
}

/** Its path and line are where that line is now. */
export interface ThreadView extends Located {
  id: string;
  /** The file's earlier name, if it has been renamed since. */
  begunOn?: string;
  /** Whether it is about a removed line, numbered as in the old file. */
  removed: boolean;
  /** The line as it was, without the space around it. */
  quote: string;
  /** Empty while the first is being written. One that `isQueued` has yet to reach its agent. */
  comments: (Comment & { isQueued?: boolean })[];
  resolvedBy: string | null;
  /** How many of its comments wait to go to the agent. */
  unsent: number;
}

export interface ReviewFacts {
  inWorktree: boolean;
  /** The branch that the scope `base` compares with. */
  base: string | null;
  /** False outside a repository, and before its first commit. */
  canMark: boolean;
  reviewedAt: number | null;
}

export interface SignOff {
  author: string;
  at: number;
  /** The files have changed since. */
  isStale: boolean;
}

export interface ReviewState extends ReviewFacts {
  signOffs: SignOff[];
  threads: ThreadView[];
  /** Why the comments cannot be read. */
  problem: Words | null;
}

export const LONGEST_COMMENT = 20_000;

const name = z.string().max(500);
const line = z.int().min(1);
const thread = { sessionId: id, threadId: id };

export const reviewCommands = {
  'conflicts/list': define<ConflictForecast>()('owner', { folder: path }),
  /** Without `second`, the conflicts with the base. Empty once the conflict has passed. */
  'conflicts/hunks': define<ConflictedFile[]>()('owner', () => ({
    folder: path,
    first: name,
    second: z.optional(name),
  })),
  /** Ties a thread to a line, given as it was shown. It is saved with its first comment. */
  'comments/begin': define<{ threadId: string }>()('reviewer', () => ({
    sessionId: id,
    path,
    line,
    removed: z.optional(z.boolean()),
    quote: z.string().max(2 ** 21),
    /** Of a thread that is gone, though its comment is still being written. */
    threadId: z.optional(id),
  })),
  'comments/add': define()('reviewer', () => ({
    ...thread,
    text: z
      .string()
      .trim()
      .min(1, orSay(msg`the comment is empty`))
      .max(LONGEST_COMMENT, orSay(msg`a comment holds at most 20,000 characters`)),
  })),
  /** One comment, or without `commentId` the thread. A guest may delete only their own. */
  'comments/delete': define()('reviewer', () => ({ ...thread, commentId: z.optional(id) })),
  'comments/resolve': define()('reviewer', () => ({ ...thread, resolved: z.boolean() })),
  /** Sends all comments that wait, as one message. It also counts as a review. A guest gets no `text`. */
  'comments/send': define<{ outcome: 'sent' | 'queued'; text?: string }>()('driver', {
    sessionId: id,
  }),
  /** The scope `review` starts from the files as they are now. */
  'review/mark': define()('owner', { sessionId: id }),
  /** Agrees to the files as they are now, or takes that back. */
  'review/signOff': define()('reviewer', () => ({ sessionId: id, signed: z.boolean() })),
  /** On the engine's machine. Without a path, the session's folder. */
  'editor/open': define()('owner', () => ({
    sessionId: id,
    path: z.optional(path),
    line: z.optional(line),
  })),
};

export const reviewTopics = {
  review: define<{ type: 'snapshot' } & ReviewState>()('viewer', { sessionId: id }),
  conflicts: define<{ type: 'snapshot' } & ConflictForecast>()('viewer', { folder: path }),
};
