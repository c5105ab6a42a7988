// What differs between two snapshots.
import { filterInBatches, foldersAbove } from '../../platform/files/entries';
import { byPath } from '../../platform/git/paths';
import { folderChanges, type FolderListing } from './folder-listing';
import { holdersOf, isFolderMadeOrRemoved } from './folders';
import { kindFor, modeIn } from './modes';
import { infoAt, isWithin } from './names';
import { isSame, type FileChange, type FileVersion } from './records';
import { kindOf, type Notes, type Snapshot } from './snapshot-notes';
import type { Store } from './store';

// The sandbox makes an empty one to guard that name, and removes it again when it likes.
const RESERVED = /(?:^|\/)\.coppice\/$/;

export async function compareSnapshots(store: Store, from: Snapshot, to: Snapshot) {
  if (from.id === to.id) return { changes: [], skipped: [], uncovered: [] };
  const [before, after] = [from.notes, to.notes];
  const unseen = new Set(leftOutOf(before));
  const files = (await filesThatMayDiffer(store, from, to))
    .map((change) => withUnreadable(change, before, after))
    // A file that was there without being kept is not new, and undo must not delete it.
    .filter((change) => change.before !== null || !isWithin(unseen, change.path));
  const folders = await foldersThatDiffer(store, before, after);
  const holders = holdersOf([...files, ...folders]);
  const isReservation = (change: FileChange) =>
    RESERVED.test(change.path) && isFolderMadeOrRemoved(change) && !holders.has(change.path);
  const changes = [
    ...files,
    ...pointersOf(before, after),
    ...folders.filter((each) => !isReservation(each)),
  ];

  const [then, now] = [before, after].map(
    ({ skipped }) => new Map(skipped.map(({ path, version }) => [path, version])),
  );
  const unkept = new Set([...before.skipped, ...after.skipped].map(({ path }) => path));
  const still = new Set(after.ignored);
  const missed = before.ignored.filter((path) => !still.has(path));
  const isGone = async (path: string) => !(await infoAt(store.cwd, path));
  return {
    changes: changes.filter((change) => !isSame(change.before, change.after)).sort(byPath),
    uncovered: await filterInBatches(missed, isGone),
    skipped: [...unkept].filter((path) => then?.get(path) !== now?.get(path)),
  };
}

function leftOutOf({ ignored, skipped }: Notes): string[] {
  return [...ignored, ...skipped.map(({ path }) => path)];
}

async function filesThatMayDiffer(store: Store, from: Snapshot, to: Snapshot) {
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

  const isFound = (path: string) => sides.some((side) => side.has(path));
  if (haveOtherModes(before, after, isFound)) {
    for (const record of await store.fields(['ls-tree', '-r', '-z', '--full-tree', to.id])) {
      const tab = record.indexOf('\t');
      const [gitMode = '', , blob = ''] = record.slice(0, tab).split(' ');
      const [path, kind] = [record.slice(tab + 1 + after.prefix.length), kindOf(gitMode)];
      if (isFound(path) || modeIn(before, path, kind) === modeIn(after, path, kind)) continue;
      for (const side of sides) side.set(path, { blob, kind });
    }
  }
  return [...new Set(sides.flatMap((side) => [...side.keys()]))].map((path): FileChange => ({
    path,
    before: withMetadata(before, path, sides[0]?.get(path)),
    after: withMetadata(after, path, sides[1]?.get(path)),
  }));
}

/** Whether a file that has not been found to differ may do so in its permissions. */
function haveOtherModes(before: Notes, after: Notes, isFound: (path: string) => boolean): boolean {
  if (!before.usualModes || !after.usualModes) return false;
  if (JSON.stringify(before.usualModes) !== JSON.stringify(after.usualModes)) return true;
  return [...Object.keys(before.modes), ...Object.keys(after.modes)].some(
    (path) => before.modes[path] !== after.modes[path] && !isFound(path),
  );
}

/** A file whose permissions keep us from reading it has not gone, and they can be put back. */
function withUnreadable(change: FileChange, ...notes: [Notes, Notes]): FileChange {
  const { path } = change;
  const standIn = (side: Notes, other: FileVersion | null) => {
    if (!other || !side.usualModes || !Object.hasOwn(side.modes, path)) return null;
    const mode = side.modes[path] ?? 0;
    const isLocked = side.skipped.some((it) => it.path === path && it.reason === 'unreadable');
    return isLocked && other.kind !== 'link' ? { ...other, mode, kind: kindFor({ mode }) } : null;
  };
  return {
    path,
    before: change.before ?? standIn(notes[0], change.after),
    after: change.after ?? standIn(notes[1], change.before),
  };
}

/** A pointer that is new may only have been found late. */
function pointersOf(before: Notes, after: Notes): FileChange[] {
  const versionOf = (blob?: string): FileVersion | null => (blob ? { blob, kind: 'file' } : null);
  return Object.entries(before.pointers ?? {}).map(([path, blob]) => ({
    path,
    before: versionOf(blob),
    after: versionOf(after.pointers?.[path]),
  }));
}

async function foldersThatDiffer(store: Store, before: Notes, after: Notes) {
  if (!before.folders || !after.folders || before.folders === after.folders) return [];
  const read = async (blob: string) => JSON.parse(String(await store.get(blob))) as FolderListing;
  const [then, now] = await Promise.all([read(before.folders), read(after.folders)]);
  return folderChanges(then, now, new Set([before, after].flatMap(leftOutOf)));
}

function withMetadata(notes: Notes, path: string, version?: FileVersion): FileVersion | null {
  if (!version) return null;
  const { modes, attributes = {} } = notes;
  const folders = foldersAbove(path).filter((folder) => Object.hasOwn(modes, folder));
  return {
    ...version,
    mode: modeIn(notes, path, version.kind),
    ...(folders.length > 0 && {
      folderModes: Object.fromEntries(folders.map((each) => [each, modes[each] ?? 0])),
    }),
    attributes: Object.hasOwn(attributes, path) ? attributes[path] : undefined,
  };
}
