// Questions about commits, and commits that no branch points to.
import { join } from 'node:path';
import type { Git } from '../git/git';
import { findLayout } from '../git/layout';
import { SNAPSHOT_IDENTITY } from '../worktrees/work';
import type { Landing } from './journal';

/** For `git.asUser`: the user's filters and signing, while hooks are run apart, in the sandbox. */
export const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

export async function idOf(git: Git, revision: string): Promise<string> {
  return (await git.run(['rev-parse', '--verify', revision])).trim();
}

/** Of a file that each checkout has its own of, such as `MERGE_HEAD`. */
export async function gitPath(git: Git, name: string): Promise<string> {
  const layout = await findLayout(git.cwd);
  return layout?.root === git.cwd ? join(layout.gitFolder, name) : askForPath(git, name);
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
    [...records].map(([, mode, was, blob, kind, path = '']) => [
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

export async function linesBetween(git: Git, from: string, to: string): Promise<Landing['lines']> {
  const listing = await git.run(['diff-tree', '-r', '-M', '--numstat', from, to]);
  const rows = listing.split('\n').flatMap((line) => (line ? [line.split('\t')] : []));
  const sum = (column: number) =>
    rows.reduce((total, row) => total + (Number(row[column]) || 0), 0);
  return { files: rows.length, added: sum(0), removed: sum(1) };
}

/** A commit that only serves to give a merge the right ancestors. */
export async function standIn(git: Git, filesOf: string, parents: string[]): Promise<string> {
  const args = ['--no-gpg-sign', '-m', 'Stand-in', ...parents.flatMap((each) => ['-p', each])];
  const variables = SNAPSHOT_IDENTITY;
  return (await git.run(['commit-tree', ...args, `${filesOf}^{tree}`], { variables })).trim();
}
