// Works out what taking changes back would write, without touching the workspace.
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { inBatches } from '../files/batches';
import { foldersAbove, liesBehindLink } from '../files/tree';
import { decodePath } from '../git/paths';
import type { Keeper } from './keeper';
import { fileAt } from './names';
import { isSame, type FileChange, type FileVersion } from './records';
import { Spelling } from './spelling';
import { withoutStaging } from './staging';
import type { Store } from './store';

export type Obstacle =
  /** Later edits overlap the change. */
  | 'conflict'
  /** A folder, a link or a file that cannot be kept has taken its place. */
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
export async function planReversal(keeper: Keeper, changes: FileChange[]): Promise<Reversal[]> {
  const { store } = keeper;
  const byPath = new Map<string, FileChange[]>();
  for (const change of changes) {
    const earlier = byPath.get(change.path) ?? [];
    const last = earlier.at(-1);
    // With nothing in between, two changes are one, and what lay between them is not needed.
    if (last && last.staging === change.staging && isSame(last.after, change.before))
      earlier[earlier.length - 1] = { ...last, after: change.after };
    else earlier.push(change);
    byPath.set(change.path, earlier);
  }
  const blobs = changes.flatMap(({ before, after }) =>
    [before?.blob ?? [], after?.blob ?? []].flat(),
  );
  const present = new Set([...(await store.present(blobs)), ...(await store.large.ids())]);
  const spelling = new Spelling(store.cwd);

  const isToGo = (path: string) => byPath.get(path)?.[0]?.before === null;
  const holdsOnlyWhatGoes = async (folder: string): Promise<boolean> => {
    const listing = { withFileTypes: true, encoding: 'buffer' } as const;
    const entries = await readdir(fileAt(store.cwd, folder), listing).catch(() => undefined);
    for (const entry of entries ?? []) {
      const path = `${folder}/${decodePath(entry.name)}`;
      if (!(entry.isDirectory() ? await holdsOnlyWhatGoes(path) : isToGo(path))) return false;
    }
    return entries !== undefined;
  };
  // A link on the way, a folder in its place, or a file that differs only in letter case is no
  // obstacle if the same changes made it.
  const currentVersion = async (path: string, steps: FileChange[]) => {
    if (await liesBehindLink(store.cwd, path))
      return foldersAbove(path).some(isToGo) ? null : undefined;
    const spelt = await spelling.of(path);
    if (spelt !== path && (isToGo(spelt) || (isToGo(path) && byPath.has(spelt)))) return null;
    const stored = steps
      .flatMap(({ before, after }) => [after ?? [], before ?? []].flat())
      .filter(({ blob }) => present.has(blob));
    const kept = await keeper.keep(path, stored);
    if (typeof kept !== 'string') return spelt !== path && kept ? undefined : kept;
    return kept === 'other' && (await holdsOnlyWhatGoes(path)) ? null : undefined;
  };
  const reverse = async (path: string): Promise<Reversal> => {
    const steps = (byPath.get(path) ?? []).filter(({ before, after }) => !isSame(before, after));
    if (steps.length === 0) return { path };
    if (steps.some(({ before }) => before && !present.has(before.blob)))
      return { path, obstacle: 'pruned' };
    const current = await currentVersion(path, steps);
    return current === undefined
      ? { path, obstacle: 'replaced' }
      : reverseFile(keeper, path, current, steps);
  };
  return inBatches([...byPath.keys()].sort(), reverse, FILES_AT_ONCE);
}

async function reverseFile(
  keeper: Keeper,
  path: string,
  current: FileVersion | null,
  steps: FileChange[],
): Promise<Reversal> {
  const { store } = keeper;
  let version = current;
  let merged = false;
  for (const { before, after, repository, staging } of steps.toReversed()) {
    if (staging) {
      if (version && before && after)
        version = await withoutStaging(keeper, version, before, after);
      continue;
    }
    // A repository comes back as a whole, and git rewrites its index whenever it looks.
    const givesWay = repository !== undefined || /(?:^|\/)\.git\/index$/.test(path);
    if (
      givesWay ||
      (await isAlike(store, version, after)) ||
      (await isAlike(store, version, before))
    )
      version = before;
    else {
      const result = version && before && after && (await merge(store, version, after, before));
      if (!result) return { path, obstacle: 'conflict' };
      [version, merged] = [result, true];
    }
  }
  return (await isAlike(store, version, current))
    ? { path }
    : {
        path,
        merged,
        change: {
          path,
          before: current,
          after: version,
          ...(steps.every(({ staging }) => staging) && { staging: true }),
        },
      };
}

/** A large file gets a new id whenever it is written, also with the bytes that it had. */
async function isAlike(store: Store, a: FileVersion | null, b: FileVersion | null) {
  if (isSame(a, b)) return true;
  if (!a?.large || !b?.large || a.kind !== b.kind) return false;
  return store.large.isSameAs(a.blob, store.large.pathOf(b.blob));
}

/** Applies to `ours` what differs between `base` and `theirs`. `undefined` if the two overlap. */
async function merge(store: Store, ours: FileVersion, base: FileVersion, theirs: FileVersion) {
  const versions = [ours, base, theirs];
  if (versions.some(({ kind, large }) => kind === 'link' || large)) return undefined;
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
