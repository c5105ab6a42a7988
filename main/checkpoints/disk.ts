// Single files on disk, as versions.
import {
  chmod,
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  rm,
  rmdir,
  stat,
  symlink,
} from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { ignoreMissing } from '../core/errors';
import { writeAtomically } from '../files/atomic-write';
import { isInside, realDestination } from '../files/real-path';
import { slashed } from './coverage';
import { unusualMode } from './modes';
import type { FileChange, FileVersion } from './records';
import { blobIdOf, LARGEST_KEPT_BYTES, type Store } from './store';

// File times come from a coarser clock than ours.
const CLOCK_SLACK_MS = 20;

/** How a checkpoint names the file that a path really leads to. */
export async function recordedPath(cwd: string, absolute: string): Promise<string> {
  const real = await realDestination(absolute);
  return isInside(cwd, real) ? slashed(relative(cwd, real)) : real;
}

/**
 * Puts the file into the store, unless it is among the `present`. `undefined` if what is there
 * cannot be kept, such as a folder.
 */
export async function keepFile(
  store: Store,
  path: string,
  present?: ReadonlySet<string>,
): Promise<FileVersion | null | undefined> {
  const full = resolve(store.cwd, path);
  const info = await lstat(full).catch(ignoreMissing);
  if (!info) return null;
  if (info.isSymbolicLink())
    return { blob: await store.put(await readlink(full, 'buffer')), kind: 'link' };
  if (!info.isFile() || info.size > LARGEST_KEPT_BYTES) return undefined;
  const content = await readFile(full);
  const id = present && blobIdOf(content);
  const blob = id && present.has(id) ? await store.keep(id) : await store.put(content);
  return { blob, kind: info.mode & 0o100 ? 'executable' : 'file', mode: unusualMode(info.mode) };
}

/** Whether the file was somewhere else before that time, as far as the file system tells. */
export async function isOlderThan(cwd: string, path: string, time: number): Promise<boolean> {
  const born = (await lstat(resolve(cwd, path)).catch(() => undefined))?.birthtimeMs ?? 0;
  return born > 0 && born < time - CLOCK_SLACK_MS;
}

/** A folder on the way may have become a link since, and must not lead a write elsewhere. */
export async function liesBehindLink(cwd: string, path: string): Promise<boolean> {
  const folder = dirname(resolve(cwd, path));
  return (await realDestination(folder).catch(() => undefined)) !== folder;
}

/** Folders that were made after `since` and end up empty are removed too. */
export async function writeChanges(
  store: Store,
  changes: FileChange[],
  since: number,
): Promise<void> {
  // Removals come first, since a file may be to take the place of a folder.
  for (const { path } of changes.filter(({ after }) => !after)) {
    const full = resolve(store.cwd, path);
    await rm(full, { force: true });
    await removeEmptyFolders(dirname(full), store.cwd, since);
  }
  const writes = changes.flatMap(({ after, ...change }) => (after ? [{ ...change, after }] : []));
  const madeFolders = new Map<string, number>();
  let index = 0;
  for await (const content of store.getAll(writes.map(({ after }) => after.blob))) {
    const write = writes[index++];
    if (!write) break;
    if (await liesBehindLink(store.cwd, write.path))
      throw new Error(`${write.path} lies behind a link.`);
    for (const [folder, mode] of Object.entries(write.after.folderModes ?? {})) {
      if (await mkdir(resolve(store.cwd, folder), { recursive: true }))
        madeFolders.set(folder, mode);
    }
    await writeVersion(resolve(store.cwd, write.path), content, write.before, write.after);
  }
  // Last, and innermost first, since a mode may forbid writing.
  for (const [folder, mode] of [...madeFolders].reverse())
    await chmod(resolve(store.cwd, folder), mode);
}

async function writeVersion(
  path: string,
  content: Buffer,
  before: FileVersion | null,
  after: FileVersion,
) {
  if (!before) await removeFolderTree(path);
  if (before && (before.kind === 'link' || after.kind === 'link')) await rm(path);
  await mkdir(dirname(path), { recursive: true });
  if (after.kind === 'link') return symlink(content, path);

  const isNew = !before || before.kind === 'link';
  await writeAtomically(path, content, isNew ? after.mode : undefined);
  if ((before?.kind === 'executable') === (after.kind === 'executable')) return;
  const { mode } = await stat(path);
  await chmod(path, after.kind === 'executable' ? mode | ((mode & 0o444) >> 2) : mode & ~0o111);
}

async function removeEmptyFolders(start: string, cwd: string, since: number): Promise<void> {
  for (let folder = start; folder !== cwd && isInside(cwd, folder); folder = dirname(folder)) {
    const isNew = (await stat(folder)).birthtimeMs >= since - CLOCK_SLACK_MS;
    if (
      !isNew ||
      !(await rmdir(folder).then(
        () => true,
        () => false,
      ))
    )
      return;
  }
}

/** Fails if it holds anything but folders. */
async function removeFolderTree(path: string): Promise<void> {
  const names = await readdir(path).catch(ignoreMissing);
  for (const name of names ?? []) await removeFolderTree(resolve(path, name));
  if (names) await rmdir(path);
}
