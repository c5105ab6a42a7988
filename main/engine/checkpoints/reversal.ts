// Works out what taking changes back would write, without touching the workspace.
import { lstat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreMissing, inBatches, liesBehindLink } from '../../platform/files/entries';
import { folderVersion, isFolder } from './folders';
import { kindFor, modeOf, modeTakenBack } from './modes';
import { fileAt } from './names';
import { Occupants } from './occupants';
import { isSame, isSameMode, keepsContent, type FileChange, type FileVersion } from './records';
import type { SingleFiles } from './single-files';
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
export async function planReversal(
  singleFiles: SingleFiles,
  changes: FileChange[],
): Promise<Reversal[]> {
  const { store } = singleFiles;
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
  const blobs = changes
    .filter((change) => !isFolder(change))
    .flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat());
  const present = new Set([...(await store.present(blobs)), ...(await store.large.ids())]);
  const occupants = new Occupants(singleFiles, byPath);

  const reverse = async (path: string): Promise<Reversal> => {
    const steps = (byPath.get(path) ?? []).filter(({ before, after }) => !isSame(before, after));
    if (steps.length === 0) return { path };
    if (isFolder({ path })) return reverseFolder(occupants, path, steps);
    if (steps.every(keepsContent)) return reversePermissions(store.cwd, path, steps);
    if (steps.some(({ before }) => before && !present.has(before.blob)))
      return { path, obstacle: 'pruned' };
    const stored = steps
      .flatMap(({ before, after }) => [after ?? [], before ?? []].flat())
      .filter(({ blob }) => present.has(blob));
    const current = await occupants.versionOf(path, stored);
    return current === undefined
      ? { path, obstacle: 'replaced' }
      : reverseFile(singleFiles, path, current, steps);
  };
  const reverseIfFree = async (path: string): Promise<Reversal> => {
    const reversal = await reverse(path);
    const isBarred = reversal.change?.before === null && (await occupants.isBarred(path));
    return isBarred ? { path, obstacle: 'replaced' } : reversal;
  };
  return inBatches([...byPath.keys()].sort(), reverseIfFree, FILES_AT_ONCE);
}

/** A folder that has come to hold something else stays. */
async function reverseFolder(
  occupants: Occupants,
  path: string,
  steps: FileChange[],
): Promise<Reversal> {
  const current = (await occupants.versionOf(path)) ?? null;
  let version = current;
  for (const { before, after } of steps.toReversed()) {
    if (!before || !after) version = before && (version ?? before);
    else version &&= folderVersion(modeTakenBack(version.mode, before.mode, after.mode));
  }
  const stays = current && !version && !(await occupants.holdsOnlyWhatGoes(path));
  if (stays || isSame(current, version)) return { path };
  return { path, change: { path, before: current, after: version } };
}

/** The file's content plays no part, so it may have later edits, or be unreadable. */
async function reversePermissions(
  cwd: string,
  path: string,
  steps: FileChange[],
): Promise<Reversal> {
  const last = steps.at(-1)?.after;
  const info = await lstat(fileAt(cwd, path)).catch(ignoreMissing);
  if (!last || !info?.isFile() || (await liesBehindLink(cwd, path))) return { path };
  const current = { ...last, kind: kindFor(info), mode: modeOf(info) };
  const version = steps.reduceRight<FileVersion>(withPermissionsBack, current);
  if (isSame(current, version)) return { path };
  return { path, change: { path, before: current, after: version } };
}

function withPermissionsBack(version: FileVersion, { before, after }: FileChange): FileVersion {
  if (!before || !after || [version, before, after].some(({ kind }) => kind === 'link'))
    return version;
  const kind = version.kind === after.kind ? before.kind : version.kind;
  const mode = modeTakenBack(version.mode, before.mode, after.mode);
  // 0.1.0 noted a change of the executable bit, and not of the mode.
  const fitsKind = mode !== undefined && kindFor({ mode }) === kind;
  return { ...version, kind, mode: fitsKind ? mode : undefined };
}

async function reverseFile(
  singleFiles: SingleFiles,
  path: string,
  current: FileVersion | null,
  steps: FileChange[],
): Promise<Reversal> {
  const { store } = singleFiles;
  let version = current;
  let merged = false;
  for (const step of steps.toReversed()) {
    const { before, after, repository, staging } = step;
    if (staging) {
      if (version && before && after)
        version = await withoutStaging(singleFiles, version, before, after);
      continue;
    }
    const permitted = version && version.kind !== 'link' && withPermissionsBack(version, step);
    if (keepsContent(step)) {
      version = permitted || version;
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
    if (version && permitted && permitted.kind === version.kind)
      version = { ...version, mode: permitted.mode };
  }
  if ((await isAlike(store, version, current)) && isSameMode(version, current)) return { path };
  const change: FileChange = { path, before: current, after: version };
  if (steps.every(({ staging }) => staging)) change.staging = true;
  return { path, merged, change };
}

/** Whatever their modes. A large file gets a new id whenever it is written, also with the same bytes. */
async function isAlike(store: Store, a: FileVersion | null, b: FileVersion | null) {
  if (a?.blob === b?.blob && a?.kind === b?.kind) return true;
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
