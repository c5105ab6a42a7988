// Single files on disk, as versions.
import {
  chmod,
  lstat,
  mkdir,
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
import type { FileChange, FileVersion } from './records';
import { LARGEST_KEPT_BYTES, type Store } from './store';

// File times come from a coarser clock than ours.
const CLOCK_SLACK_MS = 20;

/** How a checkpoint names the file that a path really leads to. */
export async function recordedPath(cwd: string, absolute: string): Promise<string> {
  const real = await realDestination(absolute);
  return isInside(cwd, real) ? slashed(relative(cwd, real)) : real;
}

/** Puts the file into the store. `undefined` if what is there cannot be kept, such as a folder. */
export async function keepFile(
  store: Store,
  path: string,
): Promise<FileVersion | null | undefined> {
  const full = resolve(store.cwd, path);
  const info = await lstat(full).catch(ignoreMissing);
  if (!info) return null;
  if (info.isSymbolicLink())
    return { blob: await store.put(await readlink(full, 'buffer')), kind: 'link' };
  if (!info.isFile() || info.size > LARGEST_KEPT_BYTES) return undefined;
  const blob = await store.put(await readFile(full));
  const kind = info.mode & 0o100 ? 'executable' : 'file';
  return { blob, kind, ...((info.mode & 0o044) === 0 && { private: true }) };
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
  for (const { path, before, after } of changes) {
    if (after)
      await writeVersion(resolve(store.cwd, path), await store.get(after.blob), before, after);
  }
}

async function writeVersion(
  path: string,
  content: Buffer,
  before: FileVersion | null,
  after: FileVersion,
) {
  if (!before) await rmdir(path).catch(ignoreMissing);
  if (before && (before.kind === 'link' || after.kind === 'link')) await rm(path);
  await mkdir(dirname(path), { recursive: true });
  if (after.kind === 'link') return symlink(content, path);

  const isNew = !before || before.kind === 'link';
  await writeAtomically(path, content, isNew && after.private ? 0o600 : undefined);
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
