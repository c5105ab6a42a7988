// Commits that only a checkout's own git folder knows of, and the refs that keep them.
// Once its git folder is put away, git no longer sees what a checkout's HEAD, log and index refer to.
import { folderNameOf } from '../../engine/workspace/worktree-names';
import { identityOf, type Worktree } from '../../engine/workspace/worktree-records';
import type { Git } from '../../platform/git/git';
import { commitTree } from '../../platform/git/history';

const MOST_LEFT_BEHIND = 50;
const PARENTS_AT_ONCE = 200;

export const pinOf = (worktree: Worktree) => `refs/coppice/kept/${identityOf(worktree)}`;

/** A commit that keeps all of that, and these commits, from `git gc`. `own` is in that git folder. */
export async function pinningCommit(main: Git, own: Git | undefined, commits: string[]) {
  const referred = own ? await referredTo(own) : { commits: [], blobs: [] };
  const input = [...new Set(referred.blobs)].map((id) => `100644 blob ${id}\t${id}\n`).join('');
  const tree = await main.line(['mktree'], { input });
  const parents = [...new Set([...commits, ...referred.commits])];
  let pin: string[] = [];
  do {
    const some = [...pin, ...parents.splice(0, PARENTS_AT_ONCE)];
    pin = [await commitTree(main, tree, some, 'A worktree that is put away')];
  } while (parents.length > 0);
  return pin.join('');
}

/** What cannot be read must not keep a damaged worktree from being put away. */
async function referredTo(own: Git) {
  const words = async (args: string[]) => (await own.ask(args))?.split('\n').filter(Boolean) ?? [];
  const operations = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'REBASE_HEAD', 'ORIG_HEAD'];
  const refs = [...operations, '--glob=refs/bisect', '--glob=refs/worktree'];
  const commits = await Promise.all([
    words(['rev-list', '--walk-reflogs', 'HEAD', '--']),
    words(['rev-list', '--no-walk', '--ignore-missing', ...refs, '--']),
  ]);
  const staged = await words(['diff-index', '--cached', '--ita-invisible-in-index', 'HEAD', '--']);
  const blobs = [
    ...staged.map((line) => /^:\d+ 1[02]\d+ \w+ (\w+)/.exec(line)),
    ...(await words(['ls-files', '--unmerged'])).map((line) => /^1[02]\d+ (\w+)/.exec(line)),
  ];
  return { commits: commits.flat(), blobs: blobs.flatMap((match) => match?.[1] ?? []) };
}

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
