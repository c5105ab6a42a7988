// The folders above a path and the files beneath one. Names need not be text, and no link is followed.
import { lstat, readdir } from 'node:fs/promises';
import { posix, resolve, sep } from 'node:path';
import { ignoreMissing } from '../../core/errors';
import { decodePath, onDisk } from '../git/paths';
import { inBatches } from './batches';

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
