// The work that a worktree holds, committed or not.
import { randomUUID } from 'node:crypto';
import { lstat, readdir, rm, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Worktree } from '../../engine/workspace/worktree-records';
import {
  filterInBatches,
  foldersAbove,
  ignoreMissing,
  infoOf,
  namesIn,
} from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { commitTree, findId } from '../../platform/git/history';
import { opaqueEntries, type IndexEntry } from '../../platform/git/index-entries';
import { listOf, quotedLines } from '../../platform/git/paths';
import { copyIndex } from '../../platform/steps/git-locks';

export interface StatusEntry {
  /** As `git status --porcelain` gives it: `??` is untracked, `!!` ignored. */
  code: string;
  /** From the root. A folder that is ignored, or is a repository, ends in a slash. */
  path: string;
  /** In a submodule. */
  isNested?: boolean;
  /** A tracked file whose edit git has been told to overlook. */
  isHidden?: boolean;
}

/** What package managers make, by a path that ends in a slash. */
export const INSTALLED_FOLDER = /(^|\/)(node_modules|\.venv|\.bundle|[^/]+\.egg-info)\/$/;

/** With `ignored`, also all else that git keeps quiet about: see `unreported`. */
export async function statusOf(git: Git, { ignored = false } = {}): Promise<StatusEntry[]> {
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  if (ignored) flags.push('--ignored=matching');
  const entries = (await git.fields(['status', ...flags])).map((record) => ({
    code: record.slice(0, 2),
    path: record.slice(3),
  }));
  return ignored ? [...withWholeFolders(entries), ...(await unreported(git))] : entries;
}

/** git lists what a folder holds if it ignores itself from within, as a `.venv` does. */
function withWholeFolders(entries: StatusEntry[]): StatusEntry[] {
  const folders = entries
    .filter(({ code, path }) => code === '!!' && path.endsWith('/.gitignore'))
    .map(({ path }) => path.slice(0, -'.gitignore'.length))
    .filter((folder) => INSTALLED_FOLDER.test(folder));
  const isInside = ({ code, path }: StatusEntry) =>
    code === '!!' && folders.some((folder) => path.startsWith(folder));
  return [
    ...entries.filter((entry) => !isInside(entry)),
    ...folders.map((path) => ({ code: '!!', path })),
  ];
}

/** The files in submodules, and as ignored files the edits that git has been told to overlook. */
async function unreported(git: Git): Promise<StatusEntry[]> {
  const opaque = await opaqueEntries(git);
  const hidden = opaque.filter(({ isHidden, isRepository }) => isHidden && !isRepository);
  const found: StatusEntry[][] = [await hiddenEdits(git, hidden)];
  for (const { path } of opaque.filter(({ isRepository }) => isRepository)) {
    const folder = join(git.cwd, path);
    if (!(await lstat(folder).catch(ignoreMissing))?.isDirectory()) continue;
    const names = await readdir(folder);
    if (names.includes('.git')) {
      const inner = await statusOf(git.inert.at(folder), { ignored: true });
      found.push(inner.map((each) => ({ ...each, path: `${path}/${each.path}`, isNested: true })));
    } else if (names.length > 0) found.push([{ code: '??', path: `${path}/` }]);
  }
  return found.flat();
}

async function hiddenEdits(git: Git, hidden: IndexEntry[]): Promise<StatusEntry[]> {
  // A sparse checkout hides the files that it leaves out, and may leave out very many.
  const tops = new Set(hidden.length > 0 ? await namesIn(git.cwd) : []);
  const near = hidden.filter(({ path }) => tops.has(path.split('/')[0] ?? ''));
  const isFile = async ({ path }: IndexEntry) => (await infoOf(git.cwd, path))?.isFile();
  const present = await filterInBatches(near, isFile);
  if (present.length === 0) return [];
  const input = quotedLines(present.map(({ path }) => path));
  const ids = await git.lines(['hash-object', '--stdin-paths'], { input });
  return present.flatMap(({ id, path }, index) =>
    id === ids[index] ? [] : { code: '!!', path, isHidden: true },
  );
}

/** Without the files in which someone may also have had a hand. */
export function surelyPrepared({ prepared = {}, doubtful }: Worktree): Record<string, number> {
  const unsure = new Set(doubtful);
  return Object.fromEntries(Object.entries(prepared).filter(([path]) => !unsure.has(path)));
}

/** Leaves out the files that set-up or the check wrote, and that nobody has touched since. */
export function withoutPrepared(git: Git, entries: StatusEntry[], prepared: Worktree['prepared']) {
  const madeAt = new Map(Object.entries(prepared ?? {}));
  const isUntouched = async ({ code, path }: StatusEntry) => {
    // A folder that set-up made shows file by file once an edit of .gitignore lets it through.
    const places = [path, ...(code === '??' ? foldersAbove(path).map((each) => `${each}/`) : [])];
    const time = places.map((each) => madeAt.get(each)).find(Boolean);
    const info = time && (await infoOf(git.cwd, path));
    return info && !info.isDirectory() && info.ctimeMs <= time;
  };
  return filterInBatches(entries, async (entry) => !(await isUntouched(entry)));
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

  const copy = resolve(git.cwd, `${index}.coppice-${randomUUID()}`);
  const onCopy = git.with({ GIT_INDEX_FILE: copy });
  const update = async (flags: string[], some: StatusEntry[]) => {
    const args = ['-c', 'core.splitIndex=false', 'update-index', ...flags, '-z', '--stdin'];
    if (some.length > 0) await onCopy.run(args, { input: listOf(some.map(({ path }) => path)) });
  };
  try {
    await copyIndex(resolve(git.cwd, index), copy);
    const isGone = ({ code }: StatusEntry) => /^([^U]D|D )$/.test(code);
    const present = entries.filter((entry) => !isGone(entry));
    await update(['--force-remove'], entries.filter(isGone));
    await update(['--add', '--remove', '--replace'], present);
    const tree = await onCopy.line(['write-tree']);
    return await commitTree(git, tree, merging ? [head, 'MERGE_HEAD'] : [head], 'Uncommitted work');
  } finally {
    await rm(copy, { force: true });
  }
}

/** Whether merging the commit into the base would change nothing, as after a squash. */
export async function isContainedIn(git: Git, commit: string, base: string): Promise<boolean> {
  const [merged, tree] = await Promise.all([
    git.ask(['merge-tree', '--write-tree', base, commit]),
    findId(git, `${base}^{tree}`),
  ]);
  return tree !== undefined && merged === tree;
}
