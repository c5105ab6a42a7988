// What the commands of one checkout have that the real repository does not get, or has no place for.
import { createHash } from 'node:crypto';
import { mkdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { writeAtomically } from '../../files/atomic-write';
import { readJson } from '../../files/json-file';
import { withLock } from '../../files/lock';
import type { Layout } from '../../git/layout';

const WORKTREE_FILE = 'coppice-sandbox.json';

export const stashEntry = z.object({ id: z.string(), message: z.string(), seconds: z.number() });
export type StashEntry = z.infer<typeof stashEntry>;

const schema = z.looseObject({
  /** See `Rights.made`. */
  made: z.record(z.string(), z.string()).default({}),
  /** A worktree's own stash, oldest first. */
  stash: z.array(stashEntry).default([]),
  /** By file and key. Each holds for as long as the real values are `over`. */
  settings: z
    .record(z.string(), z.object({ values: z.array(z.string()), over: z.array(z.string()) }))
    .default({}),
  /** Hooks and such, by path. Each holds for as long as the digest of the real file is `over`. */
  files: z
    .record(z.string(), z.object({ base64: z.string(), mode: z.number(), over: z.string() }))
    .default({}),
});

export type GitFolders = Pick<Layout, 'gitFolder' | 'commonFolder'>;
export type Notes = z.infer<typeof schema>;

/** In its git folder, so that they are archived, restored and deleted with it. */
export function worktreeNotesFile(gitFolder: string): string {
  return join(gitFolder, WORKTREE_FILE);
}

/** A main checkout's are in `folder`. A later repository in the same place has others. */
export async function notesFileOf({ gitFolder, commonFolder }: GitFolders, folder: string) {
  if (gitFolder !== commonFolder) return worktreeNotesFile(gitFolder);
  const { ino, birthtimeMs } = await stat(gitFolder);
  return join(folder, `${shortHash(`${gitFolder} ${ino} ${birthtimeMs}`)}.json`);
}

export async function readNotes(file: string): Promise<Notes> {
  return (await readJson(file, schema)) ?? schema.parse({});
}

export async function changeNotes(file: string, change: (notes: Notes) => void): Promise<Notes> {
  // The git folder of a worktree that has been put away must not come back.
  if (file.endsWith(WORKTREE_FILE)) await stat(dirname(file));
  else await mkdir(dirname(file), { recursive: true });
  return withLock(file, async () => {
    const notes = await readNotes(file);
    const before = JSON.stringify(notes);
    change(notes);
    if (JSON.stringify(notes) !== before) await writeAtomically(file, JSON.stringify(notes), 0o600);
    return notes;
  });
}

export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}
