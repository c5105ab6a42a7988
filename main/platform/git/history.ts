// Questions about commits, and commits that no branch points to.
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from './git';
import { findLayout } from './layout';

/** Fixed, so that the same files on the same parent always make the same commit. */
const SNAPSHOT_IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Coppice'],
    [`GIT_${role}_EMAIL`, 'snapshots@coppice.invalid'],
    [`GIT_${role}_DATE`, '1000000000 +0000'],
  ]),
) as Record<string, string>;

/** For `git.asUser`: the user's filters and signing, while hooks are run apart, in the sandbox. */
export const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

const SPARE_BYTES = 65_536;

export function idOf(git: Git, revision: string): Promise<string> {
  return git.line(['rev-parse', '--verify', revision]);
}

export function findId(git: Git, revision: string): Promise<string | undefined> {
  return git.ask(['rev-parse', '--verify', '--quiet', revision]);
}

export function findCommit(git: Git, revision: string): Promise<string | undefined> {
  return findId(git, `${revision}^{commit}`);
}

/** The path of a file that each checkout has its own of, such as `MERGE_HEAD`. */
export async function gitPath(git: Git, name: string): Promise<string> {
  const layout = await findLayout(git.cwd);
  return layout?.root === git.cwd ? join(layout.gitFolder, name) : askForPath(git, name);
}

/** The folder with the objects and branches that all checkouts share. */
export async function commonFolderOf(git: Git): Promise<string> {
  const layout = await findLayout(git.cwd);
  if (layout?.root === git.cwd) return layout.commonFolder;
  const folder = await git.run(['rev-parse', '--path-format=absolute', '--git-common-dir']);
  return realpath(folder.replace(/\r?\n$/, ''));
}

export async function askForPath(git: Git, name: string): Promise<string> {
  const path = await git.run(['rev-parse', '--path-format=absolute', '--git-path', name]);
  return path.replace(/\r?\n$/, '');
}

export async function isAncestor(git: Git, older: string, newer: string): Promise<boolean> {
  return (await git.ask(['merge-base', '--is-ancestor', older, newer])) !== undefined;
}

export function changedPaths(git: Git, from: string, to: string): Promise<string[]> {
  return git.fields(['diff-tree', '-r', '-z', '--name-only', from, to]);
}

/** By path. `blob` is what it becomes, and `null` if it goes. */
export async function changesBetween(git: Git, from: string, to: string) {
  const listing = await git.run(['diff-tree', '-r', '-z', from, to]);
  const records = listing.matchAll(/:\d+ (\d+) (\w+) (\w+) (\w)\0([^\0]*)\0/g);
  return new Map(
    [...records].map(([, mode, was = '', blob = '', kind, path = '']) => [
      path,
      {
        was,
        blob: kind === 'D' ? null : blob,
        isNew: kind === 'A',
        isSubmodule: mode === '160000',
      },
    ]),
  );
}

/** The blob as the user's git would write it to that path: all of it, or more than `bytes`. */
export async function checkedOutStart(git: Git, blob: string, path: string, bytes: number) {
  const options = { input: `${blob} ${path}\0`, firstBytes: bytes + SPARE_BYTES };
  const output = await git.asUser.bytes(['cat-file', '--batch=', '--filters', '-z'], options);
  // The content stands between an empty heading and a line end.
  return output.subarray(1, -1);
}

export async function linesBetween(git: Git, from: string, to: string) {
  const lines = await git.lines(['diff-tree', '-r', '-M', '--numstat', from, to]);
  const sum = (column: number) =>
    lines.reduce((total, line) => total + (Number(line.split('\t')[column]) || 0), 0);
  return { files: lines.length, added: sum(0), removed: sum(1) };
}

/** Makes a commit that is Coppice's own, and that no branch points to. */
export function commitTree(git: Git, tree: string, parents: string[], message: string) {
  const args = ['--no-gpg-sign', '-m', message, ...parents.flatMap((each) => ['-p', each])];
  return git.line(['commit-tree', ...args, tree], { variables: SNAPSHOT_IDENTITY });
}

/** A commit that only serves to give a merge the right ancestors. */
export function standIn(git: Git, filesOf: string, parents: string[]): Promise<string> {
  return commitTree(git, `${filesOf}^{tree}`, parents, 'Stand-in');
}
