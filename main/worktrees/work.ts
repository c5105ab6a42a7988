// The work that a worktree holds, committed or not.
import { randomUUID } from 'node:crypto';
import { copyFile, lstat, rm, stat, utimes } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ignoreMissing } from '../core/errors';
import type { Git } from '../git/git';
import type { Worktree } from './records';

export interface StatusEntry {
  /** As `git status --porcelain` gives it: `??` is untracked, `!!` ignored. */
  code: string;
  /** From the root. A folder that is ignored, or is a repository, ends in a slash. */
  path: string;
}

/** Fixed, so that the same files on the same parent always make the same commit. */
export const SNAPSHOT_IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Coppice'],
    [`GIT_${role}_EMAIL`, 'snapshots@coppice.invalid'],
    [`GIT_${role}_DATE`, '1000000000 +0000'],
  ]),
) as Record<string, string>;

export async function statusOf(git: Git, { ignored = false } = {}): Promise<StatusEntry[]> {
  const flags = [
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    ...(ignored ? ['--ignored=matching'] : []),
  ];
  return (await git.fields(['status', ...flags])).map((record) => ({
    code: record.slice(0, 2),
    path: record.slice(3),
  }));
}

/** Leaves out the files that set-up made or changed, and that nobody has touched since. */
export async function withoutPrepared(
  git: Git,
  entries: StatusEntry[],
  prepared: Worktree['prepared'],
) {
  const madeAt = new Map(Object.entries(prepared ?? {}));
  const isUntouched = async ({ path }: StatusEntry) => {
    const info = madeAt.has(path) && (await lstat(join(git.cwd, path)).catch(ignoreMissing));
    return info && !info.isDirectory() && info.ctimeMs <= (madeAt.get(path) ?? 0);
  };
  const untouched = await Promise.all(entries.map(isUntouched));
  return entries.filter((_entry, index) => !untouched[index]);
}

/**
 * A commit of the files as they are now, or HEAD if that is the same. `git` is at the root of a
 * checkout, whose index, HEAD and files stay as they are.
 */
export async function currentCommit(git: Git, prepared?: Worktree['prepared']): Promise<string> {
  const [places, status] = await Promise.all([
    git.run(['rev-parse', 'HEAD', '--git-path', 'index', '--git-path', 'MERGE_HEAD']),
    statusOf(git),
  ]);
  const [head = '', index = '', mergeHead = ''] = places.trim().split('\n');
  const entries = (await withoutPrepared(git, status, prepared)).filter(
    ({ path }) => !path.endsWith('/'),
  );
  // A merge whose conflicts have been resolved in the files counts as made.
  const merging = await stat(resolve(git.cwd, mergeHead)).catch(ignoreMissing);
  if (entries.length === 0 && !merging) return head;

  const [original, copy] = [
    resolve(git.cwd, index),
    resolve(git.cwd, `${index}.coppice-${randomUUID()}`),
  ];
  const variables = { ...SNAPSHOT_IDENTITY, GIT_INDEX_FILE: copy };
  const update = (flags: string[], some: StatusEntry[]) => {
    const input = some.map(({ path }) => `${path}\0`).join('');
    return (
      input &&
      git.run(['-c', 'core.splitIndex=false', 'update-index', ...flags, '-z', '--stdin'], {
        variables,
        input,
      })
    );
  };
  try {
    const { atime, mtime } = await stat(original);
    await copyFile(original, copy);
    // git trusts an entry only if it is older than the index.
    await utimes(copy, atime, mtime);
    const isGone = ({ code }: StatusEntry) => /^([^U]D|D )$/.test(code);
    await update(['--force-remove'], entries.filter(isGone));
    await update(
      ['--add', '--remove', '--replace'],
      entries.filter((entry) => !isGone(entry)),
    );
    const tree = (await git.run(['write-tree'], { variables })).trim();
    const parents = ['-p', head, ...(merging ? ['-p', 'MERGE_HEAD'] : [])];
    return (
      await git.run(['commit-tree', '--no-gpg-sign', ...parents, '-m', 'Uncommitted work', tree], {
        variables,
      })
    ).trim();
  } finally {
    await rm(copy, { force: true });
  }
}

/** Whether merging the commit into the base would change nothing, as after a squash. */
export async function isContainedIn(git: Git, commit: string, base: string): Promise<boolean> {
  const [merged, tree] = await Promise.all([
    git.ask(['merge-tree', '--write-tree', base, commit]),
    git.ask(['rev-parse', '--verify', '--quiet', `${base}^{tree}`]),
  ]);
  return tree !== undefined && merged === tree;
}

/** Puts a commit's files into a fresh checkout as uncommitted changes. */
export async function checkOutAsChanges(git: Pick<Git, 'run'>, commit: string): Promise<void> {
  await git.run(['read-tree', '--reset', '-u', commit]);
  await git.run(['reset', '--quiet']);
}
