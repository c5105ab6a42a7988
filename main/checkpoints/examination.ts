// Looks at what a snapshot is about to take in, and notes what a git tree cannot say.
import { access, constants, lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { foldersAbove, unusualMode } from './modes';
import type { Notes } from './snapshot-notes';
import { LARGEST_KEPT_BYTES } from './store';

export interface Survey {
  changed: string[];
  removed: string[];
  ignored: string[];
  /** Repositories inside the workspace that the index knew nothing of. */
  repositories: string[];
  /** The index differs from the latest snapshot, as after a crash. */
  interrupted: boolean;
}

export class TooLarge extends Error {
  constructor(limit: string) {
    super(`Over ${limit} are new. Name what needs no undo in a .gitignore.`);
  }
}

const MOST_NEW_FILES = 200_000;
const MOST_NEW_GB = 2;
const MOST_UNUSUAL_MODES = 2000;
const MOST_WATCHED_IGNORED = 200;
const FILES_AT_ONCE = 64;

/** Sorts the changed files into those that can be kept and those that cannot. */
export async function examine(cwd: string, survey: Survey, previous: Notes | undefined) {
  const { changed, removed, ignored } = survey;
  if (changed.length > MOST_NEW_FILES)
    throw new TooLarge(`${MOST_NEW_FILES.toLocaleString('en')} files`);
  const describe = (path: string) => lstat(join(cwd, path)).catch(() => undefined);
  const modes = new Map(Object.entries(previous?.modes ?? {}));
  const noteMode = (path: string, mode = 0o777) => {
    const unusual = unusualMode(mode);
    if (unusual === undefined) modes.delete(path);
    else if (modes.size < MOST_UNUSUAL_MODES) modes.set(path, unusual);
  };
  for (const path of removed) modes.delete(path);

  const kept: string[] = [];
  const skipped: Notes['skipped'] = [];
  let bytes = 0;
  await inBatches(changed, async (path) => {
    const info = await describe(path);
    // A name that is not UTF-8 has been mangled on its way here.
    if (!info) return void (path.includes('\ufffd') && skipped.push({ path, version: '' }));
    const readable = info.isSymbolicLink() || (info.isFile() && (await canRead(join(cwd, path))));
    if (!readable || info.size > LARGEST_KEPT_BYTES)
      return void skipped.push({ path, version: versionOf(info) });
    kept.push(path);
    bytes += info.size;
    noteMode(path, info.mode);
  });
  if (bytes > MOST_NEW_GB * 2 ** 30) throw new TooLarge(`${MOST_NEW_GB} GB`);
  const folders = new Set([...kept, ...removed].flatMap(foldersAbove));
  await inBatches([...folders], async (path) => noteMode(path, (await describe(path))?.mode));

  const repositories = [
    ...survey.repositories.map((path) => `${path}.git`),
    ...Object.keys(previous?.uncovered ?? {}).filter(isGitFolder),
  ];
  const uncovered = new Map<string, string>();
  await inBatches([...repositories, ...ignored.slice(0, MOST_WATCHED_IGNORED)], async (path) => {
    const info = await describe(path);
    if (info) uncovered.set(path, info.isFile() ? versionOf(info) : '');
  });
  return {
    // In the index's own order, each entry is appended instead of inserted.
    kept: kept.sort(),
    skipped: skipped.sort((a, b) => (a.path < b.path ? -1 : 1)),
    modes: inKeyOrder(modes),
    uncovered: inKeyOrder(uncovered),
  };
}

function isGitFolder(path: string): boolean {
  return path.endsWith('/.git');
}

function versionOf({ size, mtimeMs }: { size: number; mtimeMs: number }): string {
  return `${size} ${mtimeMs}`;
}

function inKeyOrder<Value>(map: Map<string, Value>): Record<string, Value> {
  return Object.fromEntries([...map].sort(([a], [b]) => (a < b ? -1 : 1)));
}

async function inBatches(paths: string[], work: (path: string) => Promise<void>): Promise<void> {
  for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
    await Promise.all(paths.slice(start, start + FILES_AT_ONCE).map(work));
  }
}

function canRead(path: string): Promise<boolean> {
  return access(path, constants.R_OK).then(
    () => true,
    () => false,
  );
}
