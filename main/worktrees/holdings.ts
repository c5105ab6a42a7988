// What would be lost if a worktree were removed.
import { lstat, readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreMissing, messageOf } from '../core/errors';
import type { Git } from '../git/git';
import { opaqueEntries } from '../git/index-entries';
import { keptCommits, lastHead, leftBehind } from './detached';
import type { Worktree } from './records';
import { isContainedIn, statusOf, withoutPrepared, type StatusEntry } from './work';

export interface Holding {
  kind: 'edit' | 'untracked' | 'ignored' | 'commit' | 'submodule' | 'unknown';
  /** A path, a commit's short id and subject, or why the state cannot be read. */
  what: string;
}

const MOST_COMMITS = 200;
// Tools write their caches here all day.
const DEPENDENCIES = /(^|\/)(node_modules|\.venv|__pycache__)\/$/;

/** `main` is the project's own checkout. What cannot be read counts as work. */
export async function holdingsOf(main: Git, worktree: Worktree): Promise<Holding[]> {
  try {
    const exists = await lstat(worktree.path).catch(ignoreMissing);
    const git = main.at(worktree.path);
    const files = exists ? await fileHoldings(git, worktree) : [];
    const tips = [
      exists
        ? (await git.run(['rev-parse', 'HEAD'])).trim()
        : (await lastHead(main, worktree.path))?.commit,
      ...(exists ? await leftBehind(git) : []),
      ...(await keptCommits(main, worktree)),
      await main.ask(['rev-parse', '--verify', '--quiet', `refs/heads/${worktree.branch}`]),
    ];
    const { archive } = worktree;
    const commits = await unlanded(
      main,
      worktree,
      [...new Set([...tips, archive?.commit])].filter((tip) => tip !== undefined),
    );
    return [...files, ...commits];
  } catch (error) {
    return [{ kind: 'unknown', what: messageOf(error) }];
  }
}

async function fileHoldings(git: Git, { path, prepared }: Worktree): Promise<Holding[]> {
  // Without its own `.git`, git would answer for whatever repository lies above.
  const root = await realpath((await git.run(['rev-parse', '--show-toplevel'])).trim());
  if (root !== path) throw new Error(`${path} is no longer a worktree.`);

  const holdings: Holding[] = [];
  for (const entry of await withoutPrepared(
    git,
    await statusOf(git, { ignored: true }),
    prepared,
  )) {
    const kind = kindOf(entry);
    const madeAt = entry.path.endsWith('/') ? prepared?.[entry.path] : undefined;
    if (madeAt === undefined) holdings.push({ kind, what: entry.path });
    else if (!DEPENDENCIES.test(entry.path)) {
      for (const what of await changedSince(path, entry.path, madeAt))
        holdings.push({ kind, what });
    }
  }
  return holdings.concat(await submoduleHoldings(git, ''));
}

function kindOf({ code, isNested }: StatusEntry): Holding['kind'] {
  if (code === '!!') return 'ignored';
  if (isNested) return 'submodule';
  return code === '??' ? 'untracked' : 'edit';
}

async function changedSince(root: string, folder: string, time: number): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true });
  const found: string[][] = [];
  for (const entry of entries) {
    const path = folder + entry.name;
    if (entry.isDirectory()) found.push(await changedSince(root, `${path}/`, time));
    else if ((await lstat(join(root, path))).ctimeMs > time) found.push([path]);
  }
  return found.flat();
}

/** A submodule's own repository goes with the worktree, commits and all. */
async function submoduleHoldings(git: Git, prefix: string): Promise<Holding[]> {
  const holdings: Holding[] = [];
  for (const { path } of (await opaqueEntries(git)).filter((each) => each.isRepository)) {
    if (!(await lstat(join(git.cwd, path, '.git')).catch(ignoreMissing))) continue;
    const inner = git.at(join(git.cwd, path));
    const own = await inner.run(['rev-list', '-1', '--all', '--not', '--remotes', '--tags']);
    if (own) holdings.push({ kind: 'submodule', what: prefix + path });
    holdings.push(...(await submoduleHoldings(inner, `${prefix}${path}/`)));
  }
  return holdings;
}

export async function submodulesOf(git: Git): Promise<{ name: string; path: string }[]> {
  const listing = await git.ask([
    'config',
    '--file',
    '.gitmodules',
    '-z',
    '--get-regexp',
    '^submodule\\..*\\.path$',
  ]);
  const found = [...(listing ?? '').matchAll(/submodule\.([^\n]*)\.path\n([^\0]*)\0/g)];
  return found
    .map(([, name = '', path = '']) => ({ name, path }))
    .filter(({ path }) => !/^\/|(^|\/)\.\.(\/|$)/.test(path));
}

async function unlanded(
  git: Git,
  { base, branch, ownsBranch }: Worktree,
  tips: string[],
): Promise<Holding[]> {
  // The base may have been fetched but not pulled, or the work merged on the server.
  const bases = (
    await git.run([
      'for-each-ref',
      '--format=%(refname)',
      `refs/heads/${base}`,
      `refs/remotes/*/${base}`,
    ])
  )
    .split('\n')
    .filter(Boolean);
  const open: string[] = [];
  for (const tip of tips) {
    const contained = await Promise.all(bases.map((each) => isContainedIn(git, tip, each)));
    if (!contained.includes(true)) open.push(tip);
  }
  if (open.length === 0) return [];
  const safe = [...bases, ...(ownsBranch ? [] : [`refs/heads/${branch}`])];
  const lines = await git.run([
    'log',
    `-${MOST_COMMITS}`,
    '--format=%h %s',
    ...open,
    '--not',
    ...safe,
    '--',
  ]);
  return lines
    .split('\n')
    .filter(Boolean)
    .map((what) => ({ kind: 'commit', what }));
}
