// Finds out where paths lead, so that the decision itself needs no disk.
import { tmpdir } from 'node:os';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { isInside, realDestination, resolvePath } from '../files/real-path';
import { withSlashes } from './globs';

export type Place = 'workspace' | 'protected' | 'readable' | 'outside';

export interface Target {
  written: string;
  /** `undefined` if it cannot be followed, as with a loop of links. */
  real: string | undefined;
  place: Place;
  /** In the system's temporary folder, apart from the workspace. */
  temporary?: boolean;
}

export interface Boundary {
  /** The workspace's folder, with its links resolved. */
  workspace: string;
  /** Folders elsewhere that may be read, such as the session's saved output. */
  readable: string[];
}

export async function placeOf(path: string, boundary: Boundary): Promise<Place> {
  return (await locate(resolvePath(boundary.workspace, path), boundary)).place;
}

/** Follows the path as the system would, so `link/..` is the folder above the link's target. */
export async function locate(path: string, { workspace, readable }: Boundary): Promise<Target> {
  const written = resolve(workspace, path);
  const real = await follow(isAbsolute(path) ? path : `${workspace}${sep}${path}`);
  const paths = { written: withSlashes(written), real: real && withSlashes(real) };
  if (real === undefined) return { ...paths, place: 'outside' };
  if (isInside(workspace, real)) {
    const guarded = [written, real].some((each) => isProtected(relative(workspace, each)));
    return { ...paths, place: guarded ? 'protected' : 'workspace' };
  }
  const holds = (folder: string | undefined) => folder !== undefined && isInside(folder, real);
  if ((await Promise.all(readable.map(follow))).some(holds)) return { ...paths, place: 'readable' };
  const temporary = (await Promise.all([tmpdir(), '/tmp'].map(follow))).some((folder = '') => {
    const [top = ''] = relative(folder, real).split(sep);
    return folder !== '' && holds(folder) && !isInside(resolve(folder, top), workspace);
  });
  return { ...paths, place: 'outside', temporary };
}

export function follow(path: string): Promise<string | undefined> {
  return realDestination(path).catch(() => undefined);
}

// In any letter case, and with the dots and spaces that Windows drops from the end of a name.
export function isProtected(route: string): boolean {
  return route.split(/[\\/]/).some((name) => /^\.(git|coppice|mcp\.json)[. ]*$/i.test(name));
}
