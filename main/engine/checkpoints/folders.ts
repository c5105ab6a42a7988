// Folders among changes. A folder's path ends in a slash, so a file can take its place.
import { filterInBatches, foldersAbove } from '../../platform/files/entries';
import { infoAt } from './names';
import type { FileChange, FileVersion } from './records';

export const WORKSPACE = './';

export function isFolder({ path }: { path: string }): boolean {
  return path.endsWith('/');
}

export function folderVersion(mode: number | undefined): FileVersion {
  return { blob: '', kind: 'folder', mode };
}

export function isFolderMadeOrRemoved(change: FileChange): boolean {
  return isFolder(change) && !(change.before && change.after);
}

/** The folders that these lie in, outermost first. */
export function holdersOf(items: { path: string }[]): Set<string> {
  const above = ({ path }: { path: string }) => foldersAbove(path.replace(/\/$/, ''));
  return new Set(items.flatMap(above).map((folder) => `${folder}/`));
}

export function missingAmong(cwd: string, folders: string[]): Promise<string[]> {
  return filterInBatches(folders, async (path) => !(await infoAt(cwd, path))?.isDirectory());
}

/**
 * A folder that comes or goes with something that is listed needs no line of its own. One that is
 * in doubt does, unless that is in doubt too.
 */
export function withoutImplied<Row extends { path: string; doubtful?: boolean }>(
  rows: Row[],
  comesOrGoes: (row: Row) => boolean,
): Row[] {
  const [all, doubted] = [holdersOf(rows), holdersOf(rows.filter(({ doubtful }) => doubtful))];
  return rows.filter((row) => !((row.doubtful ? doubted : all).has(row.path) && comesOrGoes(row)));
}

/** The paths by which the user and the model are told of these changes. */
export function pathsToName(changes: FileChange[]): string[] {
  return withoutImplied(changes, isFolderMadeOrRemoved).map(({ path }) => path);
}
