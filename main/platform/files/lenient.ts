// For callers that go on in the same way whatever the cause of a failure is.
import type { Dirent } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';

export function realOrSame(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}

/** The paths of the wanted entries directly in `folder`. */
export async function entryPaths(folder: string, isWanted: (entry: Dirent) => boolean) {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.filter(isWanted).map(({ name }) => join(folder, name));
}

export function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(() => true).catch(() => false);
}
