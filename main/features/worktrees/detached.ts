// Commits that only a checkout's own HEAD and its log know of.
import { folderNameOf } from '../../engine/workspace/worktree-names';
import type { Worktree } from '../../engine/workspace/worktree-records';
import type { Git } from '../../platform/git/git';

const MOST_LEFT_BEHIND = 50;

/** The commits that were made on a detached HEAD, which then moved on, and that no branch has. */
export async function leftBehind(git: Git): Promise<string[]> {
  const log = await git.run(['log', '--walk-reflogs', '--format=%gs', 'HEAD', '--']);
  const left = [...log.matchAll(/^checkout: moving from ([\da-f]{40,64}) to /gm)];
  const found: string[] = [];
  for (const commit of [...new Set(left.map(([, id = '']) => id))].slice(0, MOST_LEFT_BEHIND)) {
    const elsewhere = ['HEAD', '--branches', '--tags', '--remotes'];
    if (await git.ask(['rev-list', '-1', commit, '--not', ...elsewhere, '--'])) found.push(commit);
  }
  return found;
}

/** Keeps a commit whose log is gone, as after an archive of release 0.1.0. */
export function detachedRef({ name }: Worktree, commit = ''): string {
  return `refs/coppice/detached/${folderNameOf(name)}/${commit}`;
}

export function detachedCommits(main: Git, worktree: Worktree): Promise<string[]> {
  return main.lines(['for-each-ref', '--format=%(objectname)', detachedRef(worktree)]);
}
