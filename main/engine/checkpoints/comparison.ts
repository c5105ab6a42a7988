import { isAbsolute, join } from 'node:path';
import { inBatches } from '../../platform/files/entries';
import type { ChangedFile } from '../../platform/git/changes';
import { SKIP_HUGE_FILES, type Comparison } from '../../platform/git/comparison';
import { decodePath } from '../../platform/git/paths';
import { isFolder } from './folders';
import { modeOf, permissionsBetween } from './modes';
import { infoAt } from './names';
import { isSameMode, keepsContent, type FileChange, type FileVersion } from './records';
import { GIT_MODES } from './snapshot-notes';
import type { Store } from './store';

const MOST_OPAQUE = 1000;

/** Compares each file that the changes touched with what it was before the first of them. */
export function sinceChanges(store: Store, changes: FileChange[]): Comparison {
  const base = firstVersions(changes);
  for (const path of opaqueAmong(changes).keys()) base.delete(path);
  const diff = (options: string[], paths = [...base.keys()]) =>
    store.withScratch(async (scratch) => {
      const variables = { GIT_INDEX_FILE: join(scratch, 'index') };
      const entries = paths.map((path) => {
        const version = base.get(path);
        return version && version.kind !== 'folder'
          ? `${GIT_MODES[version.kind]} ${version.blob}\t${path}\0`
          : '';
      });
      const fill = ['-c', 'core.splitIndex=false', 'update-index', '-z', '--index-info'];
      await store.bytes(fill, { variables, input: entries.join('') });
      const args = [...SKIP_HUGE_FILES, 'diff-files', ...options];
      const output = await store.bytes(args, { variables });
      return options.includes('-z') ? decodePath(output) : output.toString();
    });
  return {
    cwd: store.cwd,
    diff: (options, paths) => (base.size > 0 ? diff(options, paths) : Promise.resolve('')),
    newFiles: () => Promise.resolve([...base.keys()].filter((path) => !base.get(path))),
    blob: (id, firstBytes) => store.bytes(['cat-file', 'blob', id], { firstBytes }),
    checkedOut: (id) => store.get(id),
  };
}

/** The changed files that `sinceChanges` leaves out, which are listed without their lines. */
export async function opaqueChanges(store: Store, changes: FileChange[]): Promise<ChangedFile[]> {
  const base = firstVersions(changes);
  const describe = async ([path, opaque]: [string, ChangedFile['opaque']]) => {
    const before = base.get(path) ?? null;
    const found = await infoAt(store.cwd, path);
    const info = found?.isDirectory() === isFolder({ path }) ? found : undefined;
    const permissions = info && permissionsBetween(before?.mode, modeOf(info));
    const isAsBefore = async (version: FileVersion) =>
      !permissions &&
      (opaque === 'folder' || opaque === 'permissions' || store.holds(path, version));
    if (info ? before && (await isAsBefore(before)) : !before) return [];
    const status = !info ? 'deleted' : before ? 'modified' : 'untracked';
    const version = [status, info?.mtimeMs, info?.ctimeMs, info?.size].join();
    const file: ChangedFile = { path, status, added: 0, removed: 0, opaque, version };
    return [permissions ? { ...file, permissions } : file];
  };
  // Folders come last, since most of them come and go with files, and are not shown.
  const rank = ([, opaque]: [string, string]) => Number(opaque === 'folder');
  const all = [...opaqueAmong(changes)].sort((a, b) => rank(a) - rank(b));
  return (await inBatches(all.slice(0, MOST_OPAQUE), describe)).flat();
}

export function firstVersions(changes: FileChange[]): Map<string, FileVersion | null> {
  const base = new Map<string, FileVersion | null>();
  for (const { path, before } of changes.filter(isListed))
    if (!base.has(path)) base.set(path, before);
  return base;
}

/** Guests see the list too, and an ignored file may be private. */
function opaqueAmong(changes: FileChange[]) {
  const opaque = new Map<string, NonNullable<ChangedFile['opaque']>>();
  // 0.1.0 noted no modes, and git shows what it did to the executable bit.
  const isChmod = (change: FileChange) =>
    keepsContent(change) && !isSameMode(change.before, change.after);
  const written = new Set(changes.filter((change) => !isChmod(change)).map(({ path }) => path));
  for (const { path, ignored, before, after } of changes.filter(isListed)) {
    if (isFolder({ path })) opaque.set(path, 'folder');
    else if (!written.has(path)) opaque.set(path, 'permissions');
    else if (ignored) opaque.set(path, 'ignored');
    else if (before?.large ?? after?.large) opaque.set(path, 'huge');
  }
  return opaque;
}

function isListed({ path }: FileChange): boolean {
  return !isAbsolute(path) && !/(?:^|\/)\.git(?:\/|$)/.test(path);
}
