// Commits that only a worktree's own HEAD and its log know of. Both go with the worktree.
import type { Git } from '../git/git';
import { folderNameOf } from './names';
import type { Worktree } from './records';

const MOST_LEFT_BEHIND = 50;

const keptUnder = (name: string) => `refs/coppice/detached/${folderNameOf(name)}/`;

/** Where git last saw a checkout's HEAD, also if its folder has since been deleted. */
export async function lastHead(main: Git, path: string) {
  const records = (await main.run(['worktree', 'list', '--porcelain', '-z'])).split('\0\0');
  const facts = records
    .map((record) => record.split('\0'))
    .find(([first]) => first?.replaceAll('\\', '/') === `worktree ${path.replaceAll('\\', '/')}`);
  const commit = facts?.find((fact) => /^HEAD 0*[^0]/.test(fact))?.slice('HEAD '.length);
  return commit ? { commit, isDetached: facts?.includes('detached') } : undefined;
}

/** Those that were made on a detached HEAD, which then moved on, and that no branch has. */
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

/** For an archive. They are kept until the worktree is removed. */
export async function keepLeftBehind(git: Git, { name }: Worktree): Promise<void> {
  for (const commit of await leftBehind(git))
    await git.run(['update-ref', keptUnder(name) + commit, commit]);
}

export async function keptCommits(main: Git, { name }: Worktree): Promise<string[]> {
  const listing = await main.run(['for-each-ref', '--format=%(objectname)', keptUnder(name)]);
  return listing.split('\n').filter(Boolean);
}

export async function dropKeptCommits(main: Git, worktree: Worktree): Promise<void> {
  for (const commit of await keptCommits(main, worktree))
    await main.run(['update-ref', '-d', keptUnder(worktree.name) + commit]);
}
