// Moves the base, and with it the checkout that has it checked out.
import { readFile, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { messageOf, msg, wordsOf, type Words } from '../../core/text/phrase';
import {
  copyOver,
  filesIn,
  foldersAbove,
  infoOf,
  isThere,
  namesIn,
} from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { changesBetween, checkedOutStart, gitPath, isAncestor } from '../../platform/git/history';
import { listOf, onDisk, quotedLines } from '../../platform/git/paths';
import type { GitSteps } from '../../platform/steps/git-steps';
import { KEPT_MS, statusOf, tipOf } from '../worktrees';
import type { Landing } from './journal';
import { Setback } from './setback';

export interface Move {
  base: string;
  before: string;
  commit: string;
}

const LOSSLESS = /^(unspecified|unset|lfs|git-crypt.*)$/;

/** The checkout that is on the branch, if one is. `git` is at the root of the project's own. */
export async function checkoutOf(git: Git, base: string): Promise<Git | undefined> {
  const listing = await git.run(['worktree', 'list', '--porcelain', '-z']);
  for (const [index, record] of listing.split('\0\0').filter(Boolean).entries()) {
    const [first = '', ...facts] = record.split('\0');
    // For a submodule, or with a separate git folder, git lists that folder in place of the first.
    const checkout = index === 0 ? git : git.at(resolve(first.slice('worktree '.length)));
    const isOnBase = facts.includes(`branch refs/heads/${base}`);
    if (!(await isThere(join(checkout.cwd, '.git')))) {
      if (!isOnBase || facts.some((fact) => fact.startsWith('prunable'))) continue;
      const problem = msg`${base} is checked out in a folder that cannot be reached from here.`;
      throw blocked(msg`${problem} Land from that folder.`);
    }
    if (isOnBase) return checkout;
    if (facts.includes('detached') && (await isRebasing(checkout, base)))
      throw blocked(msg`${base} is being rebased in ${checkout.cwd}. End that first.`);
  }
  return undefined;
}

/**
 * Refuses if uncommitted files are in the way of a change. Returns the uncommitted files that
 * already are as they will be, as when the agent started from a copy of them.
 */
export async function refuseIfInTheWay(checkout: Git, from: string, to: string): Promise<string[]> {
  if (await isThere(await gitPath(checkout, 'MERGE_HEAD')))
    throw blocked(msg`A merge is under way in ${checkout.cwd}. End it first.`);
  const changes = await changesBetween(checkout, from, to);
  const folders = new Set([...changes.keys()].flatMap(foldersAbove));
  const dirty = new Map(
    (await statusOf(checkout.withFilters)).map(({ path, code }) => [path, code]),
  );
  // git would overwrite an ignored file without a word.
  const added = [...changes].flatMap(([path, { isNew }]) => (isNew ? [path] : []));
  const addedFolders = added.flatMap(foldersAbove).filter((path) => !changes.has(path));
  for (const path of new Set([...added, ...addedFolders])) {
    const found = await infoOf(checkout.cwd, path);
    if (found && !found.isDirectory() && !dirty.has(path)) dirty.set(path, '!!');
    if (!found?.isDirectory() || !changes.get(path)?.blob || changes.get(path)?.isSubmodule)
      continue;
    for (const file of await filesIn(checkout.cwd, path))
      if (!changes.has(file) && !dirty.has(file)) dirty.set(file, '!!');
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
  const remedy = msg`Commit, stash or move them, and land again:`;
  throw blocked(msg`Uncommitted files in ${checkout.cwd} would be overwritten. ${remedy}`, files);
}

/**
 * Returns false if the base is no longer at `before`, or its checkout has just left it. A landing
 * saves which uncommitted files it takes along before it does so, and its revert gives them back.
 */
export async function advance(
  git: Git,
  steps: GitSteps,
  landing: Move & Pick<Landing, 'action' | 'uncommitted'>,
  save: (taken: Pick<Landing, 'uncommitted'>) => Promise<unknown>,
): Promise<boolean> {
  const { base, before, commit, action } = landing;
  const spared = action === 'revert' ? landing.uncommitted : undefined;
  const [ref, flags] = [`refs/heads/${base}`, ['-m', 'coppice: land']];
  const checkout = await checkoutOf(git, base);
  try {
    const same = checkout ? await refuseIfInTheWay(checkout, before, commit) : [];
    if ((await tipOf(git, base)) !== before) return false;
    if (action === 'land' && same.length > 0) await save({ uncommitted: same });
    const move = { from: before, to: commit, ref, same, spared, flags };
    if (checkout) return await steps.moveCheckout(checkout, move);
    await steps.changeRefs(git, [{ ref, to: commit, from: before }], flags);
    return true;
  } catch (error) {
    if (await isAncestor(git, commit, ref)) return true;
    if ((await tipOf(git, base)) !== before) return false;
    if (/unable to write|No space left|ENOSPC/.test(messageOf(error))) {
      const problem = msg`${base} is as it was. Files could not be written, so the disk may be full.`;
      throw new Setback({ state: 'failed', problem, output: wordsOf(error) });
    }
    throw error instanceof Setback || !checkout ? error : blocked(wordsOf(error));
  }
}

function blocked(problem: Words, files?: string[]): Setback {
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
  const found = await infoOf(checkout.cwd, path);
  if (!found) return null;
  if (!found.isFile()) return undefined;
  return checkout.withFilters.ask(['hash-object', '--stdin-paths'], { input: quotedLines([path]) });
}

/**
 * A clean filter may store less than a file holds, such as a notebook without its outputs. git
 * takes such a file for unchanged, and overwrites it. So this copies each that the move will
 * replace into `folder`, and says so.
 */
export async function keepUnstored(git: Git, { base, before, commit }: Move, folder: string) {
  const checkout = await checkoutOf(git, base);
  if (!checkout) return undefined;
  const changes = await changesBetween(git, before, commit);
  const input = listOf([...changes].flatMap(([path, { isNew }]) => (isNew ? [] : [path])));
  const attributes = await checkout.run(['check-attr', '-z', '--stdin', 'filter'], { input });
  const all = join(folder, 'replaced');
  const copies = join(all, String(Date.now()));
  let isAnyKept = false;
  for (const [, path = '', filter = ''] of attributes.matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)) {
    if (LOSSLESS.test(filter) || !(await infoOf(checkout.cwd, path))?.isFile()) continue;
    const bytes = await readFile(onDisk(checkout.cwd, path));
    const blob = changes.get(path)?.was ?? '';
    const stored = await checkedOutStart(checkout, blob, path, bytes.length);
    if (stored.equals(bytes)) continue;
    await copyOver(join(checkout.cwd, path), join(copies, path));
    isAnyKept = true;
  }
  for (const name of await namesIn(all))
    if (Number(name) < Date.now() - KEPT_MS)
      await rm(join(all, name), { recursive: true, force: true });
  if (!isAnyKept) return undefined;
  return msg`Files that held more than git's filter stores were replaced. Copies are in ${copies}.`;
}
