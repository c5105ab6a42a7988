// Finds out where paths lead, so that the decision itself needs no disk.
import { tmpdir } from 'node:os';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { isInside, realDestination, resolvePath, slashed } from '../files/real-path';
import type { SecretKind, Secrets } from '../secrets/survey';

export type Place = 'workspace' | 'protected' | 'readable' | 'outside';

export interface Target {
  written: string;
  /** `undefined` if it cannot be followed, as with a loop of links. */
  real: string | undefined;
  place: Place;
  /** In the system's temporary folder, apart from the workspace. */
  temporary?: boolean;
  /** What it is, or what its wildcards match. */
  secret?: SecretKind;
  secretBeneath?: SecretKind;
  /** The file or folder that makes it a credential. */
  credential?: string;
}

export interface Boundary {
  /** The workspace's folder, with its links resolved. */
  workspace: string;
  /** Folders elsewhere that may be read, such as the session's saved output. */
  readable: string[];
  /** The real path of its commands' `$TMPDIR`, which counts as part of it. */
  ownTemporary?: () => Promise<string | undefined>;
}

export async function placeOf(path: string, boundary: Boundary): Promise<Place> {
  return (await locate(resolvePath(boundary.workspace, path), boundary)).place;
}

/** Follows the path as the system would, so `link/..` is the folder above the link's target. */
export async function locate(path: string, boundary: Boundary): Promise<Target> {
  const { workspace, readable, ownTemporary } = boundary;
  const written = resolve(workspace, path);
  const real = await follow(isAbsolute(path) ? path : `${workspace}${sep}${path}`);
  const paths = { written: slashed(written), real: real && slashed(real) };
  if (real === undefined) return { ...paths, place: 'outside' };
  if (isInside(workspace, real)) {
    const guarded = [written, real].some((each) => isProtected(relative(workspace, each)));
    return { ...paths, place: guarded ? 'protected' : 'workspace' };
  }
  const holds = (folder: string | undefined) => folder !== undefined && isInside(folder, real);
  if ((await Promise.all(readable.map(follow))).some(holds)) return { ...paths, place: 'readable' };
  if (holds(await ownTemporary?.())) return { ...paths, place: 'workspace' };
  const temporary = (await Promise.all([tmpdir(), '/tmp'].map(follow))).some((folder = '') => {
    const [top = ''] = relative(folder, real).split(sep);
    return folder !== '' && holds(folder) && !isInside(resolve(folder, top), workspace);
  });
  return { ...paths, place: 'outside', temporary };
}

/** For a file tool, which masks a mixed file and passes over the credentials in a folder. */
export async function withCredential(target: Target, secrets: Secrets): Promise<Target> {
  const { written, real = written } = target;
  const isLinked = real !== written && (await secrets.credentialAt(written)) !== undefined;
  const credential = (await secrets.credentialAt(real)) ?? (isLinked ? real : undefined);
  return credential ? { ...target, credential, secret: 'credential' } : target;
}

/** For a command, which does neither. */
export async function withSecrets(located: Target, secrets: Secrets): Promise<Target> {
  const target = await withCredential(located, secrets);
  if (target.credential) return target;
  const { written, real = written } = target;
  const { matched, beneath } = await secrets.reachedBy(real);
  const secret = matched ?? ((await secrets.holdsSecret(written, real)) ? 'mixed' : undefined);
  return { ...target, secret, secretBeneath: beneath };
}

export function follow(path: string): Promise<string | undefined> {
  return realDestination(path).catch(() => undefined);
}

// In any letter case, and with the dots and spaces that Windows drops from the end of a name.
export function isProtected(route: string): boolean {
  return /(?:^|[\\/])\.(?:(?:git|coppice|mcp\.json)[. ]*(?:[\\/]|$)|claude[. ]*(?:[\\/]*$|[\\/]+(?:settings|hooks)))/i.test(
    route,
  );
}
