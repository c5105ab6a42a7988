import { relative } from 'node:path';
import { isInside, realDestination, resolvePath } from '../files/real-path';
import type { Place } from './decide';

export interface Boundary {
  /** The workspace's folder, with its links resolved. */
  workspace: string;
  /** Folders elsewhere that may be read, such as the session's saved output. */
  readable: string[];
}

export async function placeOf(path: string, { workspace, readable }: Boundary): Promise<Place> {
  const written = resolvePath(workspace, path);
  // What cannot be followed, such as a loop of links, might lead anywhere.
  const real = await realDestination(written).catch(() => undefined);
  if (real === undefined) return 'outside';
  if (isInside(workspace, real)) {
    const guarded = [written, real].some((each) => isProtected(relative(workspace, each)));
    return guarded ? 'protected' : 'workspace';
  }
  const folders = await Promise.all(readable.map((folder) => realDestination(folder)));
  return folders.some((folder) => isInside(folder, real)) ? 'readable' : 'outside';
}

// In any letter case, and with the dots and spaces that Windows drops from the end of a name.
function isProtected(route: string): boolean {
  return route.split(/[\\/]/).some((name) => /^\.(git|coppice)[. ]*$/i.test(name));
}
