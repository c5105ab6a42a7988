// One file for each worktree. Every later release must read it.
import { rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { wordsSchema } from '../../core/text/issues';
import { CoppiceError } from '../../core/text/phrase';
import type { Home } from '../../platform/config/home';
import { namesIn } from '../../platform/files/entries';
import { readJson, writeJson } from '../../platform/files/json-file';
import { folderNameOf } from './worktree-names';

export const holding = z.object({
  kind: z.enum(['edit', 'untracked', 'ignored', 'commit', 'submodule', 'unknown']),
  /** A path, a commit's short id and subject, or why the state cannot be read. */
  what: z.string(),
  /** Differs once it has changed. */
  version: z.optional(z.string()),
});

export type Holding = z.infer<typeof holding>;

const lack = z.object({
  kind: z.enum(['failed', 'blocked', 'no_program', 'no_sandbox', 'skipped']),
  problem: wordsSchema,
  output: z.optional(z.string()),
});

/** How an install that a lockfile called for went. */
const installed = z.object({
  source: z.string(),
  command: z.string(),
  /** Of the files that it read. */
  stamp: z.string(),
  /** The checkout's path at the time. */
  at: z.string(),
  /** The folder that it made, or would have made had it run. */
  into: z.optional(z.string()),
  lack: z.optional(lack),
});

export type Lack = z.infer<typeof lack>;
export type Installed = z.infer<typeof installed>;

export const worktreeRecord = z.looseObject({
  version: z.literal(1),
  name: z.string(),
  path: z.string(),
  /** Where it was before it was restored under another name. */
  formerPaths: z.optional(z.array(z.string())),
  /** The root of the project's own checkout. */
  project: z.string(),
  branch: z.string(),
  /** False for a branch that was there before, which outlives the worktree. */
  ownsBranch: z.boolean(),
  /** The local branch that it lands on. */
  base: z.string(),
  /** The agent's folder within it: empty, or ending in a slash. */
  subfolder: z.string(),
  /** The first of its ten ports. */
  port: z.int(),
  /** Tells it from others that have had its name. */
  createdAt: z.number(),
  /** Of the task that it is named after, from which the name of a like one gets its difference. */
  keywords: z.optional(z.array(z.string())),
  /** The race that it is an attempt in. */
  race: z.optional(z.string()),
  /** An agent asked for it, so its set-up runs in the sandbox. */
  byAgent: z.optional(z.boolean()),
  state: z.enum(['preparing', 'ready', 'failed', 'archived']),
  /** Why its set-up failed. */
  problem: z.optional(wordsSchema),
  warnings: z.array(wordsSchema),
  installs: z.optional(z.array(installed)),
  /** What set-up or the check wrote, which is nobody's work unless it has changed since that time. */
  prepared: z.optional(z.record(z.string(), z.number())),
  /** A script writes these, but wrote other bytes elsewhere: they hold a time, or someone's edit. */
  doubtful: z.optional(z.array(z.string())),
  /** A script has begun, and what it wrote is still to be told from `work`, which was there before. */
  unclaimed: z.optional(
    z.object({ script: z.enum(['setup', 'check']), commit: z.string(), work: z.array(z.string()) }),
  ),
  /** How it was when it was archived or removed. */
  kept: z.optional(
    z.object({
      state: z.enum(['preparing', 'ready', 'failed']),
      head: z.optional(z.string()),
      headBranch: z.optional(z.string()),
      /** Of its own branch. */
      tip: z.optional(z.string()),
      /** HEAD, and those that it left behind. */
      commits: z.array(z.string()),
      /** The refs under `refs/coppice/detached`. */
      detached: z.array(z.string()),
      holdings: z.array(holding),
    }),
  ),
  removedAt: z.optional(z.number()),
  /** As release 0.1.0 archived it: a commit of its files, whose parent is what HEAD was. */
  archive: z.optional(z.object({ commit: z.string(), at: z.number() })),
});

export type Worktree = z.infer<z.ZodObject<typeof worktreeRecord.shape>>;

const [LIVE, REMOVED] = ['.json', '.removed'];

/** A worktree, or a scratch checkout that has no record. */
export type Checkout = Pick<Worktree, 'path' | 'subfolder' | 'port'>;

export class Records {
  private constructor(readonly folder: string) {}

  static of(home: Home, projectId: string): Records {
    return new Records(join(home.projectFolder(projectId), 'worktrees'));
  }

  /** Oldest first. One that cannot be read is left out here, and refused by `find`. */
  async list(): Promise<Worktree[]> {
    return (await this.#all(LIVE)).sort((a, b) => a.createdAt - b.createdAt);
  }

  /** The removed worktrees that can still be restored, the latest removal first. */
  async removed(): Promise<Worktree[]> {
    return (await this.#all(REMOVED)).sort((a, b) => (b.removedAt ?? 0) - (a.removedAt ?? 0));
  }

  find(name: string): Promise<Worktree | undefined> {
    return read(this.fileOf(name));
  }

  async save(record: Worktree): Promise<Worktree> {
    await writeJson(this.#placeOf(record), record);
    return record;
  }

  delete(record: Worktree | { name: string }): Promise<void> {
    return rm('path' in record ? this.#placeOf(record) : this.fileOf(record.name), { force: true });
  }

  fileOf(name: string): string {
    return join(this.folder, folderNameOf(name) + LIVE);
  }

  #placeOf(record: Worktree): string {
    if (record.removedAt === undefined) return this.fileOf(record.name);
    return join(this.folder, identityOf(record) + REMOVED);
  }

  async #all(ending: string): Promise<Worktree[]> {
    const names = (await namesIn(this.folder)).filter((name) => name.endsWith(ending));
    const readable = (name: string) => read(join(this.folder, name)).catch(() => undefined);
    const records = await Promise.all(names.map(readable));
    return records.filter((each) => each !== undefined);
  }
}

function read(file: string): Promise<Worktree | undefined> {
  const damaged = () =>
    CoppiceError.storage`${file} is damaged, or was written by a newer Coppice.`;
  return readJson(file, worktreeRecord, damaged);
}

/** Where agents and scripts start. */
export function workingFolder({ path, subfolder }: Pick<Worktree, 'path' | 'subfolder'>): string {
  return resolve(path, subfolder);
}

/** No name holds an at sign. */
export function identityOf({ name, createdAt }: Worktree): string {
  return `${folderNameOf(name)}@${createdAt}`;
}

/** Where it is while it is archived or removed. */
export function keptFolderOf(worktree: Worktree): string {
  return join(dirname(worktree.path), '.kept', identityOf(worktree));
}
