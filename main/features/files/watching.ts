// The live views of a workspace: a folder's entries, git's marks, and whether a file has changed.
import { readdir, stat } from 'node:fs/promises';
import { wordsOf } from '../../core/text/phrase';
import { basename, dirname } from 'node:path';
import type { Dispose } from '../../core/emitter';
import { followSnapshots } from '../../engine/api/snapshots';
import type { Workspace } from '../../engine/workspace/workspace';
import { ignoreMissing, inBatches } from '../../platform/files/entries';
import { realDestination } from '../../platform/files/real-path';
import { watchFolder } from '../../platform/files/watch-folder';
import { Git } from '../../platform/git/git';
import { decodePath, onDisk } from '../../platform/git/paths';
import type { FileMark, FolderEntries } from './contract';
import { within } from './paths';

type Emit<Value> = (event: { type: 'snapshot' } & Value) => void;

const SETTLE_MS = 80;
const MOST_ENTRIES = 100_000;
const MOST_MARKS = 20_000;
const MARKS: [status: RegExp, mark: FileMark][] = [
  [/\?/, 'untracked'],
  [/!/, 'ignored'],
  [/U|AA|DD/, 'conflict'],
  [/D/, 'deleted'],
  [/R/, 'renamed'],
  [/[AC]/, 'added'],
];

/** Each folder has a watch of its own, so those that git ignores, or that have no git, are live too. */
function follow<Value extends object>(
  workspace: Workspace,
  { folder, name, read }: { folder: string; name?: string; read: () => Promise<Value> },
  emit: Emit<Value>,
): Dispose {
  let watched: { id: string; stop: Dispose } | undefined;
  let refresh: (() => void) | undefined;
  const names = {
    test: (each: string) => name === undefined || each === name || each === basename(folder),
  };
  const watchAndRead = async () => {
    // A watch ends with its folder, which a build may have removed and made again.
    const info = await stat(onDisk(folder)).catch(() => undefined);
    const id = [info?.ino, info?.birthtimeMs].join();
    if (refresh && id !== watched?.id) {
      watched?.stop();
      watched = { id, stop: watchFolder(folder, names, refresh) };
    }
    return { type: 'snapshot' as const, ...(await read()) };
  };
  const unwatch = () => {
    refresh = undefined;
    watched?.stop();
  };
  const watch = (request: () => void) => {
    (refresh = request)();
    return [workspace.changes.on(request), unwatch];
  };
  return followSnapshots({ settleMs: SETTLE_MS, read: watchAndRead, watch }, emit);
}

export function followFolder(workspace: Workspace, given: string, emit: Emit<FolderEntries>) {
  const folder = within(workspace.cwd, given);
  const failed = (error: unknown) => ({
    folders: [],
    files: [],
    links: [],
    omitted: 0,
    problem: wordsOf(error),
  });
  return follow(workspace, { folder, read: () => listFolder(folder).catch(failed) }, emit);
}

async function listFolder(folder: string): Promise<FolderEntries> {
  const options = { withFileTypes: true, encoding: 'buffer' } as const;
  const all = (await readdir(onDisk(folder), options).catch(ignoreMissing)) ?? [];
  const omitted = Math.max(0, all.length - MOST_ENTRIES);
  const listing: FolderEntries = { folders: [], files: [], links: [], omitted };
  for (const entry of all.slice(0, MOST_ENTRIES)) {
    const name = decodePath(entry.name);
    if (name === '.git') continue;
    if (entry.isSymbolicLink()) listing.links.push(name);
    else listing[entry.isDirectory() ? 'folders' : 'files'].push(name);
  }
  const targets = await inBatches(listing.links, (name) =>
    stat(onDisk(folder, name)).catch(() => undefined),
  );
  listing.links.forEach((name, at) =>
    listing[targets[at]?.isDirectory() ? 'folders' : 'files'].push(name),
  );
  return listing;
}

export async function followStamp(
  workspace: Workspace,
  given: string,
  emit: Emit<{ stamp: string }>,
) {
  const path = within(workspace.cwd, given);
  const real = await realDestination(path);
  const read = async () => {
    const info = await stat(onDisk(path)).catch(() => undefined);
    return { stamp: [info?.ino, info?.mtimeMs, info?.ctimeMs, info?.size].join() };
  };
  return follow(workspace, { folder: dirname(real), name: basename(real), read }, emit);
}

export function followMarks(
  { git, changes }: Workspace,
  emit: Emit<{ marks: [string, FileMark][] }>,
) {
  const read = async () => ({
    type: 'snapshot' as const,
    marks: (await changes.watch()).isRepository ? await marksOf(git) : [],
  });
  const watch = (refresh: () => void) => {
    refresh();
    return [changes.on(refresh)];
  };
  return followSnapshots({ read, watch }, emit);
}

async function marksOf(git: Git): Promise<[string, FileMark][]> {
  const status = ['status', '--porcelain', '-z', '--ignored=matching', '--untracked-files=normal'];
  const [prefix = '', fields] = await Promise.all([
    git.ask(['rev-parse', '--show-prefix']),
    git.fields([...status, '--', '.']),
  ]);
  const marks: [string, FileMark][] = [];
  for (let at = 0; at < fields.length && marks.length < MOST_MARKS; at++) {
    const field = fields[at] ?? '';
    const [letters, path] = [field.slice(0, 2), field.slice(3)];
    // The name that it had before follows.
    if (/[RC]/.test(letters)) at++;
    const mark = MARKS.find(([signs]) => signs.test(letters))?.[1] ?? 'modified';
    marks.push([path.slice(prefix.length), mark]);
  }
  return marks;
}
