// One file for each worktree. Every later release must read it.
import { readdir, readFile, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { Home } from '../config/home';
import { CoppiceError, ignoreMissing } from '../core/errors';
import { parseObject } from '../core/json';
import { writeAtomically } from '../files/atomic-write';
import { folderNameOf } from './names';

const worktree = z.looseObject({
  version: z.literal(1),
  name: z.string(),
  path: z.string(),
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
  createdAt: z.number(),
  /** The race that it is an attempt in. */
  race: z.optional(z.string()),
  /** An agent asked for it, so its set-up runs in the sandbox. */
  byAgent: z.optional(z.boolean()),
  state: z.enum(['preparing', 'ready', 'failed', 'archived']),
  /** Why its set-up failed. */
  problem: z.optional(z.string()),
  warnings: z.array(z.string()),
  /** What set-up made, which is no work of anyone's as long as it has not changed since that time. */
  prepared: z.optional(z.record(z.string(), z.number())),
  /** A commit of its files, whose parent is what HEAD was. */
  archive: z.optional(z.object({ commit: z.string(), at: z.number() })),
});

export type Worktree = z.infer<z.ZodObject<typeof worktree.shape>>;

/** A worktree, or a scratch checkout that has no record. */
export type Checkout = Pick<Worktree, 'path' | 'subfolder' | 'port'>;

export class Records {
  private constructor(readonly folder: string) {}

  static of(home: Home, projectId: string): Records {
    return new Records(join(home.projectFolder(projectId), 'worktrees'));
  }

  /** Oldest first. One that cannot be read is left out here, and refused by `find`. */
  async list(): Promise<Worktree[]> {
    const names = (await readdir(this.folder).catch(ignoreMissing)) ?? [];
    const files = names
      .filter((name) => name.endsWith('.json'))
      .map((name) => join(this.folder, name));
    const records = await Promise.all(files.map((file) => read(file).catch(() => undefined)));
    return records.filter((each) => each !== undefined).sort((a, b) => a.createdAt - b.createdAt);
  }

  find(name: string): Promise<Worktree | undefined> {
    return read(this.fileOf(name));
  }

  async save(record: Worktree): Promise<Worktree> {
    await writeAtomically(this.fileOf(record.name), `${JSON.stringify(record, null, 2)}\n`);
    return record;
  }

  delete(name: string): Promise<void> {
    return rm(this.fileOf(name), { force: true });
  }

  fileOf(name: string): string {
    return join(this.folder, `${folderNameOf(name)}.json`);
  }
}

async function read(file: string): Promise<Worktree | undefined> {
  const text = await readFile(file, 'utf8').catch(ignoreMissing);
  if (text === undefined) return undefined;
  const { data } = worktree.safeParse(parseObject(text));
  if (data) return data;
  throw new CoppiceError('storage', `${file} is damaged, or was written by a newer Coppice.`);
}

/** Where agents and scripts start. */
export function workingFolder({ path, subfolder }: Pick<Worktree, 'path' | 'subfolder'>): string {
  return resolve(path, subfolder);
}
