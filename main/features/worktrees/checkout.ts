// A linked checkout is two folders that name each other: its files, and its git folder under
// `.git/worktrees`. git's own commands cannot move both, or pick up after a crash.
import { cp, mkdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { writeAtomically } from '../../platform/files/atomic-write';
import {
  codeOf,
  copyOver,
  ignoreMissing,
  infoOf,
  isThere,
  liesBehindLink,
  namesIn,
} from '../../platform/files/entries';
import { slashed } from '../../platform/files/real-path';
import { renamePatiently } from '../../platform/files/rename';
import type { Git } from '../../platform/git/git';
import { commonFolderOf, idOf, NO_HOOKS } from '../../platform/git/history';
import { onDisk } from '../../platform/git/paths';
import { relinkSubmodules, type Parts } from '../../platform/git/submodules';
import { endProcessesOf } from '../../platform/processes/marks';
import type { Step } from '../../platform/steps/steps';
import { emptyTrash, moveToTrash } from './trash';
import { statusOf } from './work';

/** Also where the checkout itself is gone, or has lost its `.git`. */
export async function gitFolderOf(main: Git, path: string): Promise<string | undefined> {
  const all = join(await commonFolderOf(main), 'worktrees');
  for (const name of await namesIn(all)) {
    const named = await readFile(join(all, name, 'gitdir'), 'utf8').catch(() => '');
    if (named && resolve(all, name, named.trimEnd()) === join(path, '.git')) return join(all, name);
  }
  return undefined;
}

/** Where a step builds the checkout for `path`, so that nobody ever finds half of one there. */
export async function draftOf(main: Git, path: string, { id }: Step): Promise<Parts> {
  return {
    files: join(dirname(path), '.drafts', id),
    gitFolder: join(await commonFolderOf(main), 'worktrees', id),
  };
}

/** `target` is what `git worktree add` takes after the path. No hook runs. */
export async function checkOut(main: Git, draft: Parts, target: string[]): Promise<void> {
  const add = ['worktree', 'add', '--quiet', '--no-checkout', draft.files, ...target];
  await main.asUser.run([...NO_HOOKS, ...add]);
  // git-crypt looks for its keys in each checkout's own git folder.
  const keys = join(await commonFolderOf(main), 'git-crypt');
  if (await isThere(keys)) await symlink(keys, join(draft.gitFolder, 'git-crypt'), 'junction');
  await readTree(main.at(draft.files).asUser, 'HEAD');
}

/** Overwrites the files and the index of a checkout that is Coppice's alone. */
export async function readTree(git: Git, tree: string): Promise<void> {
  await git.run([...NO_HOOKS, 'read-tree', '--no-recurse-submodules', '--reset', '-u', tree]);
}

/** Writes the files of the index of a git folder whose checkout has been deleted. */
export async function checkOutAgain(main: Git, { files, gitFolder }: Parts): Promise<void> {
  await mkdir(files, { recursive: true });
  const git = main.at(files).with({ GIT_DIR: gitFolder, GIT_WORK_TREE: files });
  await git.asUser.run([...NO_HOOKS, 'checkout-index', '--all']);
}

/** As `git worktree add` would. */
export async function runCheckoutHook(git: Git): Promise<void> {
  const head = await idOf(git, 'HEAD');
  const hook = ['post-checkout', '--', '0'.repeat(head.length), head, '1'];
  await git.asUser.run(['hook', 'run', '--ignore-missing', ...hook]);
}

/** Moves both parts into place, the files first. Either may be missing, or be there already. */
export async function place(main: Git, parts: Parts, path: string): Promise<void> {
  if (await isThere(parts.files)) await renamePatiently(parts.files, path);
  const known = await gitFolderOf(main, path);
  const isToMove = (!known || known === parts.gitFolder) && (await isThere(parts.gitFolder));
  const gitFolder = isToMove ? await freeGitFolder(main, path) : known;
  if (!gitFolder) return;
  const now = { files: path, gitFolder: isToMove ? parts.gitFolder : gitFolder };
  await writeAtomically(join(now.gitFolder, 'gitdir'), `${slashed(join(path, '.git'))}\n`);
  const pointer = await infoOf(path, '.git');
  if ((await isThere(path)) && !pointer?.isDirectory()) {
    // Not through a temporary file, which a crash would leave among the work.
    await rm(join(path, '.git'), { force: true });
    await writeFile(join(path, '.git'), `gitdir: ${slashed(gitFolder)}\n`, { flush: true });
    await relinkSubmodules(main, now, { files: path, gitFolder });
  }
  if (isToMove) await moveFolder(parts.gitFolder, gitFolder);
}

/** The folder appears whole or not at all, also on another disk. */
export async function moveFolder(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  try {
    await renamePatiently(from, to);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    // One level up, since git would list it among the worktrees.
    const partial = join(dirname(dirname(to)), '.coppice-partial');
    await rm(partial, { recursive: true, force: true });
    await cp(from, partial, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    await renamePatiently(partial, to);
    await deleteGitFolder(from);
  }
}

/** Asks nothing: the caller has seen to it that no work is in there. Links are not followed. */
export async function deleteCheckout(main: Git, path: string): Promise<void> {
  await endProcessesOf(path);
  await moveToTrash(path);
  const gitFolder = await gitFolderOf(main, path);
  if (gitFolder) await deleteGitFolder(gitFolder);
  await emptyTrash(dirname(path));
}

export async function deleteDraft({ files, gitFolder }: Parts): Promise<void> {
  await deleteGitFolder(gitFolder);
  await rm(files, { recursive: true, force: true, maxRetries: 3 });
}

/** Taken out of git's sight first: half of one makes every `git worktree` command fail. */
export async function deleteGitFolder(gitFolder: string): Promise<void> {
  const outside = dirname(dirname(gitFolder));
  await moveToTrash(gitFolder, outside);
  await emptyTrash(outside);
}

/** Named as git would. */
async function freeGitFolder(main: Git, path: string): Promise<string> {
  const first = join(await commonFolderOf(main), 'worktrees', basename(path).replace(/^\./, '-'));
  for (let number = 0; ; number++) {
    if (!(await isThere(first + (number || '')))) return first + (number || '');
  }
}

/** Gives a fresh checkout another's uncommitted changes: as bytes, so that no filter or sparse rule has a say. */
export async function copyChanges(checkout: Git, root: string): Promise<void> {
  const paths = (await statusOf(checkout.withFilters)).map(({ path }) => path);
  const files: string[] = [];
  for (const path of paths) {
    const info = (await liesBehindLink(checkout.cwd, path))
      ? undefined
      : await infoOf(checkout.cwd, path);
    if (info && !info.isDirectory()) files.push(path);
    const isSubmodule = info?.isDirectory() && (await infoOf(root, path))?.isDirectory();
    if (!isSubmodule && !(await liesBehindLink(root, path)))
      await rm(onDisk(root, path), { recursive: true, force: true }).catch(ignoreMissing);
  }
  for (const path of files) await copyOver(join(checkout.cwd, path), join(root, path));
}
