// Looking at files and folders, whose names need not be text. Only `realOrSame` follows a link.
import { createHash } from 'node:crypto';
import { createReadStream, type Dirent } from 'node:fs';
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
import { dirname, join, posix, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { decodePath, onDisk } from '../git/paths';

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

/** Copies one file or link over whatever is there, with its mode and time. */
export async function copyOver(from: string, to: string): Promise<void> {
  const info = await lstat(onDisk(from));
  await rm(onDisk(to), { force: true });
  await mkdir(onDisk(dirname(to)), { recursive: true });
  if (info.isSymbolicLink()) return symlink(await readlink(onDisk(from), 'buffer'), onDisk(to));
  await copyFile(onDisk(from), onDisk(to), constants.COPYFILE_FICLONE);
  await utimes(onDisk(to), info.atime, info.mtime);
}

/** A digest of a file's bytes or a link's target. Empty for anything else. */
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

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** For `.catch`: turns "there is no such file" into `undefined` and lets other failures through. */
export function ignoreMissing(error: unknown): undefined {
  if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
  throw error;
}

/** The folders on the way to a path with forward slashes, outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)).filter(Boolean);
}

/** Whether a folder on the way from `root` is a link, which could lead a write anywhere. */
export async function liesBehindLink(root: string, path: string): Promise<boolean> {
  const isLink = async (folder: string) =>
    (await lstat(onDisk(resolve(root, folder))).catch(() => undefined))?.isSymbolicLink();
  return (await Promise.all(foldersAbove(path.replaceAll(sep, '/')).map(isLink))).includes(true);
}

/** The files and links at or beneath `path`, by their paths from `root`. */
export async function filesIn(root: string, path = ''): Promise<string[]> {
  const info = await lstat(onDisk(root, path.replace(/\/$/, ''))).catch(ignoreMissing);
  if (!info?.isDirectory()) return info?.isFile() || info?.isSymbolicLink() ? [path] : [];
  const listing = { withFileTypes: true, encoding: 'buffer' } as const;
  const entries = (await readdir(onDisk(root, path), listing).catch(ignoreMissing)) ?? [];
  const found = await inBatches(entries, async (entry) => {
    const inner = posix.join(path, decodePath(entry.name));
    if (entry.isDirectory()) return filesIn(root, inner);
    return entry.isFile() || entry.isSymbolicLink() ? [inner] : [];
  });
  return found.flat();
}

const FILES_AT_ONCE = 64;

/** Maps with a bound on the files that are open at once. When it fails, no work is still under way. */
export async function inBatches<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
  size = FILES_AT_ONCE,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += size) {
    const batch = items.slice(start, start + size).map(work);
    const outcomes = await Promise.all(batch).catch(async (error: unknown) => {
      await Promise.allSettled(batch);
      throw error;
    });
    results.push(...outcomes);
  }
  return results;
}

/** `filter` for a test that looks at the disk, with a bound on the files that are open at once. */
export async function filterInBatches<Item>(items: Item[], test: (item: Item) => Promise<unknown>) {
  const verdicts = await inBatches(items, test);
  return items.filter((_item, index) => verdicts[index]);
}

/** Whatever the cause of a failure is. */
export function realOrSame(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}

/** The paths of the wanted entries directly in `folder`. None if it cannot be read. */
export async function entryPaths(folder: string, isWanted: (entry: Dirent) => boolean) {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.filter(isWanted).map(({ name }) => join(folder, name));
}

export function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(() => true).catch(() => false);
}
