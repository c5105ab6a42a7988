import * as z from 'zod';
import type { Words } from '../../core/text/phrase';
import { define, id, path } from '../../engine/api/define';
import { holding, type Holding, type Worktree } from '../../engine/workspace/worktree-records';
import { INSTALL_CHOICES } from '../../platform/config/schema';
import type { Suggestions } from './suggestions';

export type { Holding, Suggestions };

/** How a worktree's files, committed or not, differ from where it left its base. */
export interface Progress {
  /** A commit of those files. It differs whenever they do. */
  commit: string;
  /** The tip of the base. */
  baseCommit: string;
  files: number;
  added: number;
  removed: number;
}

export interface WorktreeListing extends Pick<
  Worktree,
  'name' | 'path' | 'branch' | 'base' | 'port' | 'createdAt' | 'warnings'
> {
  /** Where its agents work: the path, or a subfolder of it. */
  folder: string;
  /** `failed` is about its set-up, and `missing` means that its folder has been deleted. */
  state: 'preparing' | 'ready' | 'failed' | 'archived' | 'missing';
  problem: Words | null;
  /** The installs from lockfiles that have failed or not run. `worktree/output` has what they printed. */
  lacks?: { problem: Words }[];
}

export interface WorktreeView extends WorktreeListing, Pick<Worktree, 'formerPaths'> {
  /** The id of the race that it was made for. */
  race: string | null;
  progress: Progress | null;
  /** Its set-up runs installs in this process, which can be skipped. */
  isInstalling: boolean;
  /** `null` where `worktree.run` is not set. */
  server: { running: boolean; address: string | null } | null;
}

export interface RemovedWorktree extends Pick<
  Worktree,
  'name' | 'path' | 'formerPaths' | 'createdAt'
> {
  /** `NAME@TIME`: several may have had one name. */
  id: string;
  removedAt: number;
  keptUntil: number;
}

export interface RepositoryFacts {
  /** Why no worktree can be made. */
  problem: Words | null;
  checkedOut: string | null;
  branches: string[];
  /** The branches that only a remote has, without its name. */
  remoteBranches: string[];
  hasRemote: boolean;
  hasChanges: boolean;
  scripts: Suggestions & { setup?: string };
  /** From the project's manifest, for the scripts that are not set. */
  suggested: Suggestions;
}

export interface SetUpView {
  /** `worktree.setup`, which runs in place of any installs. */
  setup: string | null;
  install: (typeof INSTALL_CHOICES)[number];
  hasSandbox: boolean;
  /** Whether the installs would run in it. */
  isConfined: boolean;
  /** What lockfiles call for. `problem` says why one cannot run. */
  installs: { source: string; command: string; problem: Words | null }[];
  /** Ignored files of the user's checkout. One that `isFixed` is copied by another list than theirs. */
  localSettings: { path: string; isCopied: boolean; isFixed: boolean }[];
}

const name = z.string().max(200);
const branch = z.optional(z.string().min(1).max(500));
const script = z.optional(z.string().max(10_000));

/** `folder` is any folder of the project. */
export const oneWorktree = { folder: path, name };

export const worktreeCommands = {
  /** Returns once it is checked out. Without a name, one is made from `about`. */
  'worktree/create': define<WorktreeListing>()('owner', () => ({
    folder: path,
    name: z.optional(name),
    about: z.optional(z.string()),
    base: branch,
    branch,
    fetch: z.optional(z.boolean()),
    withChanges: z.optional(z.boolean()),
  })),
  /** Waits until it is set up. One that failed is set up again, and one that is gone is brought back. */
  'worktree/ready': define<WorktreeListing>()('owner', oneWorktree),
  'worktree/list': define<WorktreeListing[]>()('owner', { folder: path }),
  'worktree/facts': define<RepositoryFacts>()('owner', { folder: path }),
  /** Into the user's own settings for the project. A blank one is unset. */
  'worktree/saveScripts': define()('owner', {
    folder: path,
    setup: script,
    run: script,
    check: script,
  }),
  /** What a worktree of that branch would get, or without one, of the user's checkout as it is. */
  'worktree/setUp': define<SetUpView>()('owner', { folder: path, branch }),
  /** Into the user's own settings for the project. `copy` says of each file whether to copy it. */
  'worktree/saveSetUp': define()('owner', () => ({
    folder: path,
    install: z.optional(z.enum(INSTALL_CHOICES)),
    copy: z.optional(z.record(z.string().min(1).max(1000), z.boolean())),
  })),
  /** Sets a worktree up again that lacks packages, and waits for that. */
  'worktree/install': define<WorktreeListing>()('owner', oneWorktree),
  /** Lets a set-up that is under way go on without its installs. */
  'worktree/skipInstalls': define()('owner', oneWorktree),
  'worktree/diskUse': define<{ bytes: number }>()('owner', oneWorktree),
  /** The work that is there and nowhere else. `name` may also be the id of a removed one. */
  'worktree/holdings': define<Holding[]>()('owner', oneWorktree),
  'worktree/remove': define()('owner', () => ({
    ...oneWorktree,
    discard: z.optional(z.boolean()),
    /** The holdings that were agreed to. If there is more by now, nothing is removed. */
    seen: z.optional(z.array(holding)),
  })),
  /** The worktrees that can still be restored, the latest first. */
  'worktree/removed': define<RemovedWorktree[]>()('owner', { folder: path }),
  /**
   * A worktree that is archived or missing, or else a removed one, by its id or name. That gets a
   * number if its name is taken. A set-up goes on.
   */
  'worktree/restore': define<WorktreeListing>()('owner', oneWorktree),
  /** Deletes the removed ones with these ids or names for good, or all of them. */
  'worktree/empty': define<RemovedWorktree[]>()('owner', () => ({
    folder: path,
    names: z.optional(z.array(name)),
  })),
  /** Sets its worktree up again. A message that waits for that is then delivered. */
  'session/setUp': define()('owner', { sessionId: id }),
  /** Restores its worktree. If that now has another name, a copy of the conversation goes on there. */
  'session/restoreWorktree': define<{ sessionId: string }>()('owner', { sessionId: id }),
  'worktree/archive': define()('owner', oneWorktree),
  /** Starts or stops `worktree.run`. */
  'worktree/serve': define()('owner', () => ({ ...oneWorktree, running: z.boolean() })),
  /** Goes on with a copy of the conversation in a worktree, or without a name in the project's folder. */
  'session/move': define<{ sessionId: string }>()('owner', () => ({
    sessionId: id,
    name: z.optional(name),
  })),
};

export const worktreeTopics = {
  worktrees: define<{ type: 'snapshot'; worktrees: WorktreeView[] }>()('viewer', { folder: path }),
  'worktree/removed': define<{ type: 'snapshot'; removed: RemovedWorktree[] }>()('owner', {
    folder: path,
  }),
  /** What a set-up prints. The snapshot is the end of that so far. One that was cut short goes on. */
  'worktree/output': define<{ type: 'snapshot' | 'more'; text: string }>()('owner', oneWorktree),
};
