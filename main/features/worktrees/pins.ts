// Once its git folder is put away, git no longer sees what a checkout's HEAD, log and index refer to.
import { identityOf, type Worktree } from '../../engine/workspace/worktree-records';
import type { Git } from '../../platform/git/git';
import { SNAPSHOT_IDENTITY } from '../../platform/git/history';

const PARENTS_AT_ONCE = 200;

export const pinOf = (worktree: Worktree) => `refs/coppice/kept/${identityOf(worktree)}`;

/** A commit that keeps all of that, and these commits, from `git gc`. `own` is in that git folder. */
export async function pinningCommit(main: Git, own: Git | undefined, commits: string[]) {
  const referred = own ? await referredTo(own) : { commits: [], blobs: [] };
  const input = [...new Set(referred.blobs)].map((id) => `100644 blob ${id}\t${id}\n`).join('');
  const tree = (await main.run(['mktree'], { input })).trim();
  const parents = [...new Set([...commits, ...referred.commits])];
  let pin: string[] = [];
  do {
    const some = [...pin, ...parents.splice(0, PARENTS_AT_ONCE)].flatMap((each) => ['-p', each]);
    const commit = [
      'commit-tree',
      '--no-gpg-sign',
      ...some,
      '-m',
      'A worktree that is put away',
      tree,
    ];
    pin = [(await main.run(commit, { variables: SNAPSHOT_IDENTITY })).trim()];
  } while (parents.length > 0);
  return pin.join('');
}

/** What cannot be read must not keep a damaged worktree from being put away. */
async function referredTo(own: Git) {
  const words = async (args: string[]) => (await own.ask(args))?.split('\n').filter(Boolean) ?? [];
  const operations = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'REBASE_HEAD', 'ORIG_HEAD'];
  const commits = await Promise.all([
    words(['rev-list', '--walk-reflogs', 'HEAD', '--']),
    words([
      'rev-list',
      '--no-walk',
      '--ignore-missing',
      ...operations,
      '--glob=refs/bisect',
      '--glob=refs/worktree',
      '--',
    ]),
  ]);
  const staged = await words(['diff-index', '--cached', '--ita-invisible-in-index', 'HEAD', '--']);
  const blobs = [
    ...staged.map((line) => /^:\d+ 1[02]\d+ \w+ (\w+)/.exec(line)),
    ...(await words(['ls-files', '--unmerged'])).map((line) => /^1[02]\d+ (\w+)/.exec(line)),
  ];
  return { commits: commits.flat(), blobs: blobs.flatMap((match) => match?.[1] ?? []) };
}
