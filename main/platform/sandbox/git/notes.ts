// What the commands of one checkout have that the real repository does not get, or has no place for.
import { createHash } from 'node:crypto';
import { mkdir, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { ignoreMissing } from '../../../core/errors';
import { parseObject } from '../../../core/json';
import { writeAtomically } from '../../files/atomic-write';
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

export type Notes = z.infer<typeof schema>;

/** In its git folder, so that they are archived, restored and deleted with it. */
export function worktreeNotesFile(gitFolder: string): string {
  return join(gitFolder, WORKTREE_FILE);
}

/** A main checkout's are in `folder`. A later repository in the same place has others. */
export async function notesFileOf(
  { gitFolder, commonFolder }: Pick<Layout, 'gitFolder' | 'commonFolder'>,
  folder: string,
): Promise<string> {
  if (gitFolder !== commonFolder) return worktreeNotesFile(gitFolder);
  const { ino, birthtimeMs } = await stat(gitFolder);
  return join(folder, `${shortHash(`${gitFolder} ${ino} ${birthtimeMs}`)}.json`);
}

export async function readNotes(file: string): Promise<Notes> {
  const text = await readFile(file, 'utf8').catch(ignoreMissing);
  return schema.safeParse(parseObject(text ?? '{}')).data ?? schema.parse({});
}

export async function changeNotes(file: string, change: (notes: Notes) => void): Promise<Notes> {
  // The git folder of a worktree that has been put away must not come back.
  await (file.endsWith(WORKTREE_FILE) ? stat : makeFolder)(dirname(file));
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

async function makeFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true });
}
