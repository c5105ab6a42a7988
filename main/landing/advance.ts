// Moves the base, and with it the checkout that has it checked out.
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreMissing, messageOf } from '../core/errors';
import type { Git } from '../git/git';
import { currentBranch } from '../git/repository';
import { tipOf } from '../worktrees/start-point';
import { foldersAbove, statusOf } from '../worktrees/work';
import { isThere } from '../worktrees/worktrees';
import { changesBetween, gitPath, isAncestor, NO_HOOKS } from './history';
import { Setback } from './setback';

export interface Move {
  base: string;
  before: string;
  commit: string;
}

/** The checkout that is on the branch, if one is. */
export async function checkoutOf(git: Git, base: string): Promise<Git | undefined> {
  const listing = await git.run(['worktree', 'list', '--porcelain', '-z']);
  for (const record of listing.split('\0\0').filter(Boolean)) {
    const [first = '', ...facts] = record.split('\0');
    const checkout = git.at(first.slice('worktree '.length));
    if (!(await isThere(join(checkout.cwd, '.git')))) continue;
    if (facts.includes(`branch refs/heads/${base}`)) return checkout;
    if (facts.includes('detached') && (await isRebasing(checkout, base)))
      throw blocked(`${base} is being rebased in ${checkout.cwd}. End that first.`);
  }
  return undefined;
}

/**
 * Refuses if uncommitted files are in the way of a change. Returns the uncommitted files that
 * already are as they will be, as when the agent started from a copy of them.
 */
export async function refuseIfInTheWay(checkout: Git, from: string, to: string): Promise<string[]> {
  if (await isThere(await gitPath(checkout, 'MERGE_HEAD')))
    throw blocked(`A merge is under way in ${checkout.cwd}. End it first.`);
  const changes = await changesBetween(checkout, from, to);
  const folders = new Set([...changes.keys()].flatMap(foldersAbove));
  const dirty = new Map((await statusOf(checkout.asUser)).map(({ path, code }) => [path, code]));
  // git would overwrite an ignored file without a word.
  const added = [...changes].flatMap(([path, { isNew }]) => (isNew ? [path] : []));
  const addedFolders = added.flatMap(foldersAbove).filter((path) => !changes.has(path));
  for (const path of new Set([...added, ...addedFolders])) {
    const found = await lstat(join(checkout.cwd, path)).catch(ignoreMissing);
    if (found && !found.isDirectory() && !dirty.has(path)) dirty.set(path, '!!');
    if (!found?.isDirectory() || !changes.get(path)?.blob || changes.get(path)?.isSubmodule)
      continue;
    const inside = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', path];
    for (const file of await checkout.fields(inside)) dirty.set(file, '!!');
  }

  const [files, same]: [string[], string[]] = [[], []];
  for (const [path, code] of dirty) {
    const change = changes.get(path);
    const isStagedOtherwise = /^[^ ?!][^ ]$/.test(code);
    if (change?.isSubmodule) continue;
    if (change) {
      const isSame = !isStagedOtherwise && (await blobOf(checkout, path)) === change.blob;
      (isSame ? same : files).push(path);
    } else if (folders.has(path) || foldersAbove(path).some((each) => changes.get(each)?.blob))
      files.push(path);
  }
  if (files.length === 0) return same;
  const remedy = 'Commit, stash or move them, and land again:';
  throw blocked(`Uncommitted files in ${checkout.cwd} would be overwritten. ${remedy}`, files);
}

/** Returns false if the base is no longer at `before`, or its checkout has just left it. */
export async function advance(git: Git, { base, before, commit }: Move): Promise<boolean> {
  const checkout = await checkoutOf(git, base);
  try {
    const same = checkout ? await refuseIfInTheWay(checkout, before, commit) : [];
    if ((await tipOf(git, base)) !== before) return false;
    if (!checkout) {
      await git.run(['update-ref', '-m', 'coppice: land', `refs/heads/${base}`, commit, before]);
      return true;
    }
    const input = same.map((path) => `${path}\0`).join('');
    const stage = ['update-index', '--add', '--remove', '-z', '--stdin'];
    if (input) await checkout.asUser.run([...NO_HOOKS, ...stage], { input });
    // `merge` moves whichever branch is checked out, and looking for files in the way takes time.
    if ((await currentBranch(checkout)) !== base) return false;
    // Files first, then the branch. Cut short, it leaves files that are as they will be.
    const flags = ['--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore'];
    const merge = ['merge', '--quiet', '--no-verify-signatures', ...flags, commit];
    await checkout.asUser.run([...NO_HOOKS, ...merge], {
      variables: { GIT_REFLOG_ACTION: 'coppice: land' },
    });
  } catch (error) {
    if (await isAncestor(git, commit, `refs/heads/${base}`)) return true;
    if ((await tipOf(git, base)) !== before) return false;
    throw error instanceof Setback || !checkout ? error : blocked(messageOf(error));
  }
  return isAncestor(git, commit, `refs/heads/${base}`);
}

function blocked(problem: string, files?: string[]): Setback {
  return new Setback({ state: 'blocked', problem, files });
}

async function isRebasing(checkout: Git, base: string): Promise<boolean> {
  const rebased = ['rebase-merge', 'rebase-apply'].map(async (folder) =>
    readFile(await gitPath(checkout, `${folder}/head-name`), 'utf8'),
  );
  return (await Promise.any(rebased).catch(() => '')).trim() === `refs/heads/${base}`;
}

/** `null` if nothing is there. */
async function blobOf(checkout: Git, path: string): Promise<string | null | undefined> {
  const found = await lstat(join(checkout.cwd, path)).catch(ignoreMissing);
  if (!found) return null;
  return found.isFile() ? checkout.asUser.ask(['hash-object', '--', path]) : undefined;
}
