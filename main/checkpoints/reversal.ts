// Works out what taking changes back would write, without touching the workspace.
import type { Dirent } from 'node:fs';
import { readdir, writeFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { slashed } from './coverage';
import { keepFile, liesBehindLink } from './disk';
import { foldersAbove } from './modes';
import { isSame, type FileChange, type FileVersion } from './records';
import type { Store } from './store';

export type Obstacle =
  /** Later edits overlap the change. */
  | 'conflict'
  /** A folder, a link or a very large file has taken its place. */
  | 'replaced'
  | 'pruned';

export interface Reversal {
  path: string;
  /** Absent if the file is already as it should be, or cannot be made so. */
  change?: FileChange;
  /** The file has later edits, which stay. */
  merged?: boolean;
  obstacle?: Obstacle;
}

const FILES_AT_ONCE = 8;

/** `changes` are in the order in which they were made. */
export async function planReversal(store: Store, changes: FileChange[]): Promise<Reversal[]> {
  const byPath = new Map<string, FileChange[]>();
  for (const change of changes) {
    const earlier = byPath.get(change.path) ?? [];
    const last = earlier.at(-1);
    // With nothing in between, two changes are one, and what lay between them is not needed.
    if (last && isSame(last.after, change.before))
      earlier[earlier.length - 1] = { ...last, after: change.after };
    else earlier.push(change);
    byPath.set(change.path, earlier);
  }
  const blobs = changes.flatMap(({ before, after }) =>
    [before?.blob ?? [], after?.blob ?? []].flat(),
  );
  const present = await store.present(blobs);

  const reversals: Reversal[] = [];
  const paths = [...byPath.keys()].sort();
  const reverse = async (path: string): Promise<Reversal> => {
    const steps = (byPath.get(path) ?? []).filter(({ before, after }) => !isSame(before, after));
    if (steps.length === 0) return { path };
    if (steps.some(({ before }) => before && !present.has(before.blob)))
      return { path, obstacle: 'pruned' };
    const current = await currentVersion(path);
    return current === undefined
      ? { path, obstacle: 'replaced' }
      : reverseFile(store, path, current, steps);
  };
  const isToGo = (path: string) => byPath.get(path)?.[0]?.before === null;
  // A link on the way, or a folder in its place, is no obstacle if the same changes made it.
  const currentVersion = async (path: string) => {
    if (await liesBehindLink(store.cwd, path))
      return foldersAbove(path).some(isToGo) ? null : undefined;
    const version = await keepFile(store, path, present);
    if (version !== undefined) return version;
    const inside = await readdir(resolve(store.cwd, path), {
      recursive: true,
      withFileTypes: true,
    }).catch(() => undefined);
    const pathOf = (entry: Dirent) =>
      slashed(relative(store.cwd, join(entry.parentPath, entry.name)));
    return inside?.every((entry) => entry.isDirectory() || isToGo(pathOf(entry)))
      ? null
      : undefined;
  };
  for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
    reversals.push(...(await Promise.all(paths.slice(start, start + FILES_AT_ONCE).map(reverse))));
  }
  return reversals;
}

async function reverseFile(
  store: Store,
  path: string,
  current: FileVersion | null,
  steps: FileChange[],
): Promise<Reversal> {
  let version = current;
  let merged = false;
  for (const { before, after } of steps.toReversed()) {
    if (isSame(version, after) || isSame(version, before)) version = before;
    else {
      const result = version && before && after && (await merge(store, version, after, before));
      if (!result) return { path, obstacle: 'conflict' };
      [version, merged] = [result, true];
    }
  }
  return isSame(version, current)
    ? { path }
    : { path, merged, change: { path, before: current, after: version } };
}

/** Applies to `ours` what differs between `base` and `theirs`. `undefined` if the two overlap. */
async function merge(store: Store, ours: FileVersion, base: FileVersion, theirs: FileVersion) {
  const versions = [ours, base, theirs];
  if (versions.some(({ kind }) => kind === 'link')) return undefined;
  const kind = ours.kind === base.kind ? theirs.kind : ours.kind;
  if (ours.blob === base.blob) return { ...ours, kind, blob: theirs.blob };
  if (theirs.blob === base.blob || theirs.blob === ours.blob) return { ...ours, kind };

  const content = await store.withScratch(async (scratch) => {
    const files = versions.map(async ({ blob }, index) => {
      await writeFile(join(scratch, String(index)), await store.get(blob));
      return join(scratch, String(index));
    });
    // It fails on a conflict, and on binary files.
    return Promise.all(files)
      .then((paths) => store.bytes(['merge-file', '--stdout', ...paths]))
      .catch(() => undefined);
  });
  return content && { ...ours, kind, blob: await store.put(content) };
}
