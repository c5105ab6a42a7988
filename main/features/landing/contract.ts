import * as z from 'zod';
import { orSay } from '../../core/text/issues';
import { msg, type Words } from '../../core/text/phrase';
import { define, id, path } from '../../engine/api/define';
import { oneWorktree } from '../worktrees/contract';
import type { Landing } from './journal';

export type { Landing };

export interface LandingView extends Landing {
  /** Whether the worktree's latest change to the base is a landing, which can be reverted. */
  revertible: boolean;
}

/** A worktree with no work since its latest landing. */
export interface LandedWork extends Pick<Landing, 'name' | 'createdAt'> {
  /** `held` is work on the branch of another worktree, which has not landed it in its turn. */
  state: 'landed' | 'pushed' | 'held';
  /** The branch that it has reached, or else is on its way to. */
  base: string;
  /** It has landed, and no worktree that must stay lands on its branch. */
  isClearable: boolean;
}

export interface Cleared {
  /** The ids of the removed worktrees, in the order in which to restore them. */
  removed: string[];
  kept: { name: string; problem: Words }[];
}

export interface CommitDraft {
  message: string;
  /** What a commit would hold. */
  files: string[];
  /** Why the model did not write the message. */
  problem: Words | null;
}

const message = z
  .string()
  .max(100_000)
  .regex(/^[^\0]*$/)
  .regex(/\S/, orSay(msg`expected some words`));
/** The checkout that a session works in, or a worktree. */
const target = z.union([z.strictObject({ sessionId: id }), z.strictObject(oneWorktree)]);

export const landingCommands = {
  /**
   * Lands them in turn, each before the one whose branch is its base, and returns how each ended.
   * One that fails does not hold up the rest.
   */
  'landing/land': define<Landing[]>()('owner', () => ({
    folder: path,
    names: z.array(oneWorktree.name).min(1).max(1000),
    method: z.optional(z.enum(['merge', 'squash'])),
    /** `pull_request` pushes the checked result, and `push` the worktree's branch as it is. */
    action: z.optional(z.enum(['land', 'pull_request', 'push'])),
    message: z.optional(message),
    /** Nobody is there to approve what an agent asks for when a landing is handed back. */
    unattended: z.optional(z.boolean()),
  })),
  'landing/revert': define<Landing>()('owner', oneWorktree),
  /** Removes those of the worktrees whose work has landed, and that hold nothing else. */
  'landing/clear': define<Cleared>()('owner', () => ({
    folder: path,
    names: z.array(oneWorktree.name),
  })),
  /** Stops a landing that is under way, or puts away one that failed. */
  'landing/cancel': define()('owner', oneWorktree),
  /** Merges the base into the worktree, and tells its agent why the landing failed. */
  'landing/handBack': define<{ sessionId: string }>()('owner', oneWorktree),
  /** Merges the base into the worktree. Returns the files that conflict. */
  'landing/update': define<{ changed: boolean; conflicts: string[] }>()('owner', () => ({
    ...oneWorktree,
    /** Leaves conflicts in the files, instead of changing nothing. */
    withMarkers: z.optional(z.boolean()),
  })),
  /** Asks `gh` again about the open pull requests, and returns each worktree's latest landing. */
  'landing/refresh': define<LandingView[]>()('owner', { folder: path }),
  /** A message for all of a worktree's work, committed or not. */
  'landing/draft': define<CommitDraft>()('owner', oneWorktree),
  /** A message for what is uncommitted there. */
  'commit/draft': define<CommitDraft>()('owner', { target }),
  'commit/create': define<{ commit: string }>()('owner', { target, message }),
};

export const landingTopics = {
  /** Each worktree's latest landing. `createdAt` is the worktree's. */
  landings: define<{ type: 'snapshot'; landings: LandingView[] }>()('viewer', { folder: path }),
  landed: define<{ type: 'snapshot'; landed: LandedWork[] }>()('owner', { folder: path }),
};
