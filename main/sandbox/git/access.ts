// How much of a repository a confined command may change: in a worktree, enough to commit on its
// own branch.
import { lstat, mkdir, readdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { isInside, realDestination } from '../../files/real-path';
import type { Git } from '../../git/git';
import { branchAt, findLayout, type Layout } from '../../git/layout';

export interface GuardedPaths {
  writable: string[];
  readOnly: string[];
  /** Files that would lead git to other settings, and cannot be guarded while missing. */
  mustStayMissing: string[];
}

/** Each takes a mount on Linux. Past this many, no branch can be written. */
const MOST_GUARDED_BRANCHES = 1000;
const SHARED = ['config', 'hooks', 'info', 'objects/info', 'packed-refs', 'modules', 'reftable'];
const POINTERS = ['commondir', 'config.worktree'];

/** `pinned` is the branch of a worktree of Coppice's, whatever a command has checked out there. */
export async function guardedPaths(git: Git, pinned?: string): Promise<GuardedPaths> {
  const layout = await findLayout(git.cwd);
  if (!layout) return { writable: [], readOnly: [], mustStayMissing: [] };
  const { root, gitFolder, commonFolder } = layout;
  const common = (name: string) => join(commonFolder, name);
  const isWorktree = gitFolder !== commonFolder;
  const [branch, hookFolders] = await Promise.all([
    isWorktree ? ownBranch(layout, pinned) : undefined,
    git.ask(['config', '--get-all', '--path', 'core.hooksPath']),
    mkdir(common('hooks')).catch(() => undefined),
  ]);

  // git writes a branch by renaming a lock file beside it, so its whole folder must be writable.
  const branchFolders = branch ? [branch, `logs/${branch}`].map((ref) => dirname(common(ref))) : [];
  const shared = [...['objects', 'lfs', 'rr-cache'].map(common), ...branchFolders];
  const writable = await withoutLinks(isWorktree ? [gitFolder, ...shared] : [gitFolder]);
  for (const folder of branchFolders.filter((each) => writable.includes(each))) {
    await mkdir(folder, { recursive: true }).catch(() => undefined);
  }

  const pointers = POINTERS.map((name) => join(gitFolder, name));
  const present = await Promise.all(pointers.map((path) => lstat(path).catch(() => undefined)));
  return {
    writable,
    readOnly: [
      ...SHARED.map(common),
      ...pointers,
      ...(isWorktree ? [join(gitFolder, 'gitdir')] : [common('worktrees')]),
      ...(gitFolder === join(root, '.git') ? [] : [join(root, '.git')]),
      ...(hookFolders?.split('\n') ?? [])
        .map((folder) => resolve(root, folder))
        .filter((folder) => !isInside(folder, git.cwd)),
      ...(await (isWorktree
        ? otherBranches(commonFolder, branch, writable)
        : worktreeBranches(layout))),
    ],
    mustStayMissing: pointers.filter((_, index) => !present[index]),
  };
}

/** A command can write HEAD, so what it says is checked. */
async function ownBranch(layout: Layout, pinned?: string): Promise<string | undefined> {
  const branch = pinned ? `refs/heads/${pinned}` : await branchAt(layout.gitFolder);
  if (!branch?.split('/').every(isName)) return undefined;
  return (await checkedOutElsewhere(layout)).includes(branch) ? undefined : branch;
}

async function checkedOutElsewhere({ gitFolder, commonFolder }: Layout): Promise<string[]> {
  const worktrees = join(commonFolder, 'worktrees');
  const checkouts = [commonFolder, ...(await namesIn(worktrees)).map((id) => join(worktrees, id))];
  const taken = await Promise.all(checkouts.filter((each) => each !== gitFolder).map(branchAt));
  return taken.flatMap((branch) => (branch?.split('/').every(isName) ? branch : []));
}

/** The main checkout can switch to any branch but these, so only these are worth guarding. */
async function worktreeBranches(layout: Layout): Promise<string[]> {
  const branches = await checkedOutElsewhere(layout);
  const paths = await withoutLinks(branches.map((branch) => join(layout.commonFolder, branch)));
  await holdPlaces(paths);
  return paths;
}

/** A file would override a packed branch. An empty folder holds its place, unseen by git. */
async function holdPlaces(paths: string[]): Promise<void> {
  if (process.platform !== 'linux') return;
  await Promise.allSettled(paths.map((path) => mkdir(path, { recursive: true })));
}

/** The files and folders of branches that lie beside the way to the own one. */
async function otherBranches(commonFolder: string, own: string | undefined, writable: string[]) {
  const heads = join(commonFolder, 'refs', 'heads');
  if (!own || (await realDestination(heads)) !== heads) return [heads];
  const packed = await readFile(join(commonFolder, 'packed-refs'), 'utf8').catch(() => '');
  const packedRefs = [...packed.matchAll(/ (refs\/heads\/.+)/g)].map(([, ref = '']) => ref);
  const names = own.split('/');
  const loose: string[] = [];
  const onlyPacked: string[] = [];
  for (let depth = 2; depth < names.length; depth++) {
    const prefix = `${names.slice(0, depth).join('/')}/`;
    const [folder] = await withoutLinks([resolve(commonFolder, prefix)]);
    if (!folder) return [heads];
    if (!writable.some((each) => isInside(each, folder))) continue;
    const here = new Set(await namesIn(folder));
    const listed = packedRefs.flatMap((ref) =>
      ref.startsWith(prefix) ? (ref.split('/')[depth] ?? []) : [],
    );
    for (const name of new Set([...here, ...listed])) {
      if (!isName(name) || name === names[depth]) continue;
      (here.has(name) ? loose : onlyPacked).push(join(folder, name));
    }
  }
  if (loose.length + onlyPacked.length > MOST_GUARDED_BRANCHES) return [heads];
  await holdPlaces(onlyPacked);
  return [...loose, ...onlyPacked];
}

function isName(name: string): boolean {
  return name !== '' && !name.startsWith('.') && !name.endsWith('.lock');
}

/** A link that an earlier command left must not open the place that it leads to. */
async function withoutLinks(paths: string[]): Promise<string[]> {
  const real = await Promise.all(paths.map((path) => realDestination(path).catch(() => '')));
  return paths.filter((path, index) => path === real[index]);
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}
