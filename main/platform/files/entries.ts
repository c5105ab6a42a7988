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
  rm,
  symlink,
  utimes,
} from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ignoreMissing } from '../../core/errors';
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
