// Which files must never be copied into the store.
import { readFile, realpath } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import { foldersAbove, inBatches } from '../../platform/files/entries';
import { slashed } from '../../platform/files/real-path';
import type { Git } from '../../platform/git/git';
import {
  holdsCredential,
  isCredentialFor,
  LARGEST_CREDENTIAL_BYTES,
} from '../../platform/secrets/credentials';
import { fileAt } from './names';

/** Whether a read rule denies the file or folder at this absolute path. */
export type IsDenied = (path: string) => boolean;

export interface Secret {
  /** The file's own, or that of the outermost folder which is secret as a whole, with a slash. */
  path: string;
  reason: 'denied' | 'credential';
}

// Past this, it is cheaper to list what git tracks than to read all the files.
const MOST_READ_FIRST = 200;

/**
 * The files that are denied or are credentials. What the repository tracks is no credential:
 * it is meant to be copied, as a test's key is.
 */
export async function secretsAmong(
  git: Git,
  files: { path: string; size: number }[],
  isDenied: IsDenied,
  userFolder: string,
): Promise<Map<string, Secret>> {
  const home = await realpath(userFolder).catch(() => userFolder);
  const full = (path: string) => slashed(resolve(git.cwd, path));
  const secrets = new Map<string, Secret>();
  let listing: Promise<Set<string>> | undefined;
  const isTracked = async (path: string) => (await (listing ??= trackedBy(git))).has(path);

  await inBatches(files, async ({ path, size }) => {
    const folders = isAbsolute(path) ? [] : foldersAbove(path);
    if (isDenied(full(path))) {
      const folder = folders.find((each) => isDenied(full(each)));
      return void secrets.set(path, { path: folder ? `${folder}/` : path, reason: 'denied' });
    }
    if (files.length > MOST_READ_FIRST && (await isTracked(path))) return;
    const content = () => readFile(fileAt(git.cwd, path), 'utf8').catch(() => '');
    const isCredential =
      isCredentialFor(git.cwd, home, full(path)) ||
      (size <= LARGEST_CREDENTIAL_BYTES && holdsCredential(full(path), await content()));
    if (isCredential && !(await isTracked(path))) secrets.set(path, { path, reason: 'credential' });
  });
  return secrets;
}

async function trackedBy(git: Git): Promise<Set<string>> {
  return new Set(await git.fields(['ls-files', '-z', '--recurse-submodules']).catch(() => []));
}
