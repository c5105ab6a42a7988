// Where a repository keeps its parts, read from the files so that finding out starts no program.
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { ignoreMissing } from '../files/entries';

export interface Layout {
  /** The top of this checkout. */
  root: string;
  /** The top of the main checkout: the same for a repository and all of its worktrees. */
  mainRoot: string;
  /** Holds this checkout's HEAD and index. */
  gitFolder: string;
  /** Holds the objects, branches, config and hooks. */
  commonFolder: string;
}

const LARGEST_POINTER_BYTES = 1_000_000;
const OPERATION_MARKS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisection',
  MERGE_HEAD: 'merge',
} as const;

/** `undefined` outside a repository, and where `.git` names one that does not name it back. */
export async function findLayout(folder: string): Promise<Layout | undefined> {
  const dotGit = join(folder, '.git');
  const found = await stat(dotGit).catch(() => undefined);
  if (!found) return dirname(folder) === folder ? undefined : findLayout(dirname(folder));
  if (found.isDirectory()) {
    return { root: folder, mainRoot: folder, gitFolder: dotGit, commonFolder: dotGit };
  }

  // Anyone can write a `.git` file. Only the repository's own word makes the folder part of it.
  const gitFolder = await follow(dotGit, /^gitdir: (.+)/);
  if (!gitFolder) return undefined;
  if ((await checkoutNamedBy(gitFolder)) === folder) {
    return { root: folder, mainRoot: folder, gitFolder, commonFolder: gitFolder };
  }
  const commonFolder = await follow(join(gitFolder, 'commondir'));
  if (commonFolder !== dirname(dirname(gitFolder))) return undefined;
  if ((await follow(join(gitFolder, 'gitdir'))) !== dotGit) return undefined;
  return { root: folder, mainRoot: await mainRootOf(commonFolder), gitFolder, commonFolder };
}

/** A bare or a separate git folder names no checkout, and stands for it. */
export async function mainRootOf(commonFolder: string): Promise<string> {
  if (basename(commonFolder) === '.git') return dirname(commonFolder);
  const named = await checkoutNamedBy(commonFolder);
  // Anyone can write such settings, and must not get the trust of the folder that they name.
  const isNamedBack =
    named && (await follow(join(named, '.git'), /^gitdir: (.+)/)) === commonFolder;
  return isNamedBack ? named : commonFolder;
}

/** A submodule's settings say where its files are. A sparse one has moved that to another file. */
async function checkoutNamedBy(gitFolder: string): Promise<string | undefined> {
  const named = (file: string) => follow(join(gitFolder, file), /^\s*worktree = "?([^"\r\n]+)/m);
  const isLinked = basename(dirname(gitFolder)) === 'worktrees';
  return (await named('config')) ?? (isLinked ? undefined : named('config.worktree'));
}

/** The full name of the branch that a git folder's HEAD is on. */
export async function branchAt(gitFolder: string): Promise<string | undefined> {
  return /^ref: (refs\/heads\/.+)/.exec(await readPointer(join(gitFolder, 'HEAD')))?.[1];
}

/** What git is in the middle of, in the checkout whose HEAD the folder holds. */
export async function operationsIn(gitFolder: string) {
  const names = new Set(await readdir(gitFolder).catch(ignoreMissing));
  return Object.entries(OPERATION_MARKS).flatMap(([mark, name]) => (names.has(mark) ? name : []));
}

/** The real path that a file names, relative to the folder that it is in. */
async function follow(file: string, pattern = /^(.+)/): Promise<string | undefined> {
  const path = pattern.exec(await readPointer(file))?.[1];
  return path && realpath(resolve(dirname(file), path)).catch(() => undefined);
}

/** Empty unless it is a small, regular file. */
export async function readPointer(file: string): Promise<string> {
  const found = await stat(file).catch(() => undefined);
  if (!found?.isFile() || found.size > LARGEST_POINTER_BYTES) return '';
  return readFile(file, 'utf8').catch(() => '');
}
