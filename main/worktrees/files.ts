// Files and folders whose names need not be text. No link is followed.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import {
  constants,
  copyFile,
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  realpath,
  rm,
  symlink,
  utimes,
} from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ignoreMissing } from '../core/errors';
import { decodePath, onDisk } from '../git/paths';

const FILES_AT_ONCE = 32;
const LARGEST_SEARCHED_BYTES = 2 ** 20;

export function infoOf(...path: string[]) {
  return lstat(onDisk(...path)).catch(ignoreMissing);
}

export async function isThere(path: string): Promise<boolean> {
  return (await infoOf(path)) !== undefined;
}

export async function namesIn(folder: string): Promise<string[]> {
  return ((await readdir(onDisk(folder), 'buffer').catch(ignoreMissing)) ?? []).map(decodePath);
}

/** The files and links at or beneath `path`, by their paths from `root`. */
export async function filesIn(root: string, path = ''): Promise<string[]> {
  const info = await infoOf(root, path.replace(/\/$/, ''));
  if (!info?.isDirectory()) return info?.isFile() || info?.isSymbolicLink() ? [path] : [];
  const paths = (await namesIn(join(root, path))).map((name) => posix.join(path, name));
  return (await inBatches(paths, (each) => filesIn(root, each))).flat();
}

export async function inBatches<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += FILES_AT_ONCE) {
    const batch = items.slice(start, start + FILES_AT_ONCE).map(work);
    // None may still be at work when a failure is cleared up.
    await Promise.allSettled(batch);
    results.push(...(await Promise.all(batch)));
  }
  return results;
}

/** Whether a folder on the way to it is a link, which could lead anywhere. `root` is a real path. */
export async function liesBehindLink(root: string, path: string): Promise<boolean> {
  const folder = dirname(join(root, path));
  const real = await realpath(onDisk(folder), 'buffer').catch(ignoreMissing);
  if (real) return decodePath(real) !== folder;
  return folder !== root && liesBehindLink(root, posix.dirname(path));
}

/** Copies one file or link over whatever is there, with its mode and time. */
export async function copyOver(from: string, to: string): Promise<void> {
  const info = await lstat(onDisk(from));
  await rm(onDisk(to), { force: true });
  await mkdir(onDisk(dirname(to)), { recursive: true });
  if (info.isSymbolicLink()) return symlink(await readlink(onDisk(from), 'buffer'), onDisk(to));
  await copyFile(onDisk(from), onDisk(to), constants.COPYFILE_FICLONE);
  await utimes(onDisk(to), info.atime, info.mtime);
}

/** Of a file's bytes or a link's target. Empty for anything else. */
export async function digestOf(path: string): Promise<string> {
  const info = await infoOf(path);
  const hash = createHash('sha256');
  if (info?.isSymbolicLink()) hash.update('link\0').update(await readlink(onDisk(path), 'buffer'));
  else if (info?.isFile()) await pipeline(createReadStream(onDisk(path)), hash, { end: false });
  else return '';
  return hash.digest('hex');
}

/** The same for two checkouts whose files differ only in naming their own `root`. */
export async function portableDigestOf(path: string, root: string): Promise<string> {
  const info = await infoOf(path);
  if (!info?.isFile() || info.size > LARGEST_SEARCHED_BYTES) return digestOf(path);
  const text = await readFile(onDisk(path), 'latin1');
  const portable = text.replaceAll(Buffer.from(root).toString('latin1'), '\0root\0');
  return createHash('sha256').update(portable, 'latin1').digest('hex');
}
