// What a snapshot knows beside its files, and what differs between two snapshots.
import { foldersAbove } from './modes';
import type { FileChange, FileVersion } from './records';
import type { Store } from './store';

export interface Notes {
  /** What stands before each path in the snapshot's tree. */
  prefix: string;
  /** Files, and folders with a slash at the end. */
  ignored: string[];
  /** Too large or unreadable. `version` differs when the file does. */
  skipped: { path: string; version: string }[];
  /** Of files and folders whose permissions are tighter than usual. */
  modes: Record<string, number>;
  /** Some of what is left out, with versions, to tell the user if it changes. */
  uncovered: Record<string, string>;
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

export async function compareSnapshots(store: Store, from: string, to: string) {
  if (from === to) return { changes: [], skipped: [], uncovered: [] };
  const [fields, before, after] = await Promise.all([
    store.fields(['diff-tree', '-r', '-z', '--no-renames', from, to]),
    readNotes(store, from),
    readNotes(store, to),
  ]);
  if (before.prefix !== after.prefix) throw new Error("The repository's root has moved.");
  const versions = [before, after].map(
    ({ skipped }) => new Map(skipped.map(({ path, version }) => [path, version])),
  );
  const unkept = new Set([...before.skipped, ...after.skipped].map(({ path }) => path));
  const ignoredBefore = new Set(before.ignored);

  const changes: FileChange[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [oldMode = '', newMode = '', oldBlob = '', newBlob = ''] =
      fields[index]?.slice(1).split(' ') ?? [];
    const path = fields[index + 1]?.slice(after.prefix.length) ?? '';
    const change = {
      path,
      before: versionIn(before, path, oldMode, oldBlob),
      after: versionIn(after, path, newMode, newBlob),
    };
    // A file that is merely no longer ignored is not new, and undo must not delete it.
    const wasUnseen = change.before === null && isWithin(ignoredBefore, path);
    if (!wasUnseen && !unkept.has(path)) changes.push(change);
  }
  return {
    changes,
    uncovered: Object.keys(before.uncovered).filter(
      (path) => before.uncovered[path] !== after.uncovered[path],
    ),
    skipped: [...unkept].filter((path) => versions[0]?.get(path) !== versions[1]?.get(path)),
  };
}

function versionIn(
  { modes }: Notes,
  path: string,
  gitMode: string,
  blob: string,
): FileVersion | null {
  if (Number(gitMode) === 0) return null;
  const modeOf = (each: string) => (Object.hasOwn(modes, each) ? modes[each] : undefined);
  const folders = foldersAbove(path).filter((folder) => modeOf(folder) !== undefined);
  const folderModes =
    folders.length > 0
      ? Object.fromEntries(folders.map((each) => [each, modeOf(each) ?? 0]))
      : undefined;
  return { blob, kind: kindOf(gitMode), mode: modeOf(path), folderModes };
}
