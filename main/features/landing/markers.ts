// Finds conflicts that nobody has resolved.
import { lstat } from 'node:fs/promises';
import { filterInBatches, ignoreMissing, infoOf } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { gitPath } from '../../platform/git/history';

/** The files of `commit` that have conflict markers which none of `others` has. */
export async function filesWithMarkers(git: Git, commit: string, others: string[]) {
  const pickaxe = ['diff-tree', '-r', '-z', '--name-only', '-G^(<{7,}|>{7,})( |\r|$)'];
  const found: string[] = [];
  for (const path of await git.fields([...pickaxe, others[0] ?? commit, commit])) {
    // No argument can name it, so git's own finding stands.
    if (!path.isWellFormed()) {
      found.push(path);
      continue;
    }
    // Files that quote markers say so with this attribute, as they do for git itself.
    const [, , size] = await git.fields(['check-attr', '-z', 'conflict-marker-size', '--', path]);
    const length = Number(size) || 7;
    const added = new RegExp(`^\\+(<{${length}}|>{${length}})( |$)`, 'm');
    const patches = await Promise.all(
      others.map((other) => git.run(['diff-tree', '-p', '-M', '-U0', other, commit, '--', path])),
    );
    if (patches.every((patch) => added.test(patch)) && !(await wasMoved(path))) found.push(path);
  }
  return found;

  async function wasMoved(path: string): Promise<boolean> {
    const moves = ['diff-tree', '-r', '-z', '--name-only', '-M100%', '--diff-filter=R'];
    return (await git.fields([...moves, others[0] ?? commit, commit])).includes(path);
  }
}

export async function unmergedFiles(git: Git): Promise<string[]> {
  const entries = await git.fields(['ls-files', '-z', '--unmerged']);
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
}

/** Conflicts in binary or deleted files leave no markers. Such a file is as the merge left it. */
export async function untouchedConflicts(git: Git): Promise<string[]> {
  const merge = await lstat(await gitPath(git, 'MERGE_HEAD')).catch(ignoreMissing);
  if (!merge) return [];
  return filterInBatches(await unmergedFiles(git), async (path) => {
    const file = await infoOf(git.cwd, path);
    return file && file.ctimeMs <= merge.mtimeMs;
  });
}

/** What a merge that is under way has left to resolve. `snapshot` is a commit of the files. */
export async function unresolvedIn(git: Git, snapshot: string): Promise<string[]> {
  const parents = await git.lines(['rev-parse', `${snapshot}^@`]);
  const marked = await filesWithMarkers(git, snapshot, parents);
  return [...new Set([...marked, ...(await untouchedConflicts(git))])];
}
