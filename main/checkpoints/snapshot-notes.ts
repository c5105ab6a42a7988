// What a snapshot knows beside its files, and what differs between two snapshots.
import { lstat } from 'node:fs/promises';
import type { Attributes } from '../files/attributes';
import { inBatches } from '../files/batches';
import { foldersAbove } from '../files/tree';
import { fileAt } from './names';
import { isSame, type FileChange, type FileVersion } from './records';
import type { Store } from './store';

export interface Unkept {
  /** A folder's ends in a slash. */
  path: string;
  /** Differs when the file does. */
  version: string;
  reason: 'denied' | 'credential' | 'size' | 'unreadable';
}

/** Snapshots of 0.1.0 lack what is optional here, and have `uncovered` instead. */
export interface Notes {
  /** What stands before each path in the snapshot's tree. */
  prefix: string;
  /** What was passed over, since a tool rebuilds it. Folders end in a slash. */
  ignored: string[];
  skipped: Unkept[];
  /** The files that are kept outside the tree. */
  large?: { path: string; blob: string; kind: FileVersion['kind'] }[];
  /** Of files and folders whose permissions are tighter than usual. */
  modes: Record<string, number>;
  attributes?: Record<string, Attributes>;
  /** The `.git` of each repository inside the workspace. */
  repositories?: string[];
  /** The blob of each `.git` that is a file, which no tree may hold. */
  pointers?: Record<string, string>;
  uncovered?: Record<string, string>;
}

export const GIT_MODES = { file: '100644', executable: '100755', link: '120000' } as const;

export function kindOf(gitMode: string): FileVersion['kind'] {
  return gitMode === GIT_MODES.link
    ? 'link'
    : gitMode === GIT_MODES.executable
      ? 'executable'
      : 'file';
}

export async function readNotes(store: Store, snapshot: string): Promise<Notes> {
  const commit = await store.line(['cat-file', 'commit', snapshot]);
  return JSON.parse(commit.slice(commit.indexOf('\n\n'))) as Notes;
}

/** Whether the path is listed, or lies in a listed folder. */
export function isWithin(listed: ReadonlySet<string>, path: string): boolean {
  return (
    listed.has(path) ||
    [...path.matchAll(/\//g)].some(({ index }) => listed.has(path.slice(0, index + 1)))
  );
}

export interface Snapshot {
  id: string;
  notes: Notes;
}

export async function compareSnapshots(store: Store, from: Snapshot, to: Snapshot) {
  if (from.id === to.id) return { changes: [], skipped: [], uncovered: [] };
  const [before, after] = [from.notes, to.notes];

  const sides = [before, after].map(
    ({ large = [] }) =>
      new Map<string, FileVersion>(
        large.map(({ path, ...rest }) => [path, { ...rest, large: true }]),
      ),
  );
  const fields = await store.fields(['diff-tree', '-r', '-z', '--no-renames', from.id, to.id]);
  for (let index = 0; index < fields.length; index += 2) {
    const record = fields[index]?.slice(1).split(' ') ?? [];
    const path = fields[index + 1]?.slice(after.prefix.length) ?? '';
    sides.forEach((side, at) => {
      const [gitMode = '', blob = ''] = [record[at], record[at + 2]];
      if (Number(gitMode) !== 0) side.set(path, { blob, kind: kindOf(gitMode) });
    });
  }

  // One that is new may only have been found late.
  for (const path of Object.keys(before.pointers ?? {})) {
    [before, after].forEach(({ pointers }, at) => {
      if (pointers?.[path]) sides[at]?.set(path, { blob: pointers[path], kind: 'file' });
    });
  }

  const unseen = new Set([...before.ignored, ...before.skipped.map(({ path }) => path)]);
  const changes = [...new Set(sides.flatMap((side) => [...side.keys()]))]
    .sort()
    .map((path): FileChange => ({
      path,
      before: withMetadata(before, path, sides[0]?.get(path)),
      after: withMetadata(after, path, sides[1]?.get(path)),
    }))
    .filter((change) => !isSame(change.before, change.after))
    // A file that was there without being kept is not new, and undo must not delete it.
    .filter((change) => change.before !== null || !isWithin(unseen, change.path));

  const [then, now] = [before, after].map(
    ({ skipped }) => new Map(skipped.map(({ path, version }) => [path, version])),
  );
  const unkept = new Set([...before.skipped, ...after.skipped].map(({ path }) => path));
  const still = new Set(after.ignored);
  const missed = before.ignored.filter((path) => !still.has(path));
  const ifGone = (path: string) =>
    lstat(fileAt(store.cwd, path)).then(
      () => [],
      () => [path],
    );
  return {
    changes,
    uncovered: (await inBatches(missed, ifGone)).flat(),
    skipped: [...unkept].filter((path) => then?.get(path) !== now?.get(path)),
  };
}

function withMetadata(
  { modes, attributes = {} }: Notes,
  path: string,
  version?: FileVersion,
): FileVersion | null {
  if (!version) return null;
  const modeOf = (each: string) => (Object.hasOwn(modes, each) ? modes[each] : undefined);
  const folders = foldersAbove(path).filter((folder) => modeOf(folder) !== undefined);
  const folderModes =
    folders.length > 0
      ? Object.fromEntries(folders.map((each) => [each, modeOf(each) ?? 0]))
      : undefined;
  return {
    ...version,
    mode: modeOf(path),
    folderModes,
    attributes: Object.hasOwn(attributes, path) ? attributes[path] : undefined,
  };
}
