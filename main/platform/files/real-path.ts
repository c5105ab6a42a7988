import { readlink, realpath } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import nodePath, { basename, dirname, join, resolve, sep } from 'node:path';
import { msg, PhrasedError } from '../../core/text/phrase';
import { ignoreMissing } from './entries';

const MOST_LINKS = 40;
/** Relative, or with a name that is empty, `.` or `..`. */
const UNTIDY = /^(?!\/)|\/\.{0,2}(?:\/|$)/;

/** Resolves a path as a person or a model would write it. */
export function resolvePath(cwd: string, path: string): string {
  const native = process.platform === 'win32' ? fromGitBash(path) : path;
  return resolve(
    cwd,
    native.replace(/^~(?=$|[\\/])/, () => homedir()),
  );
}

/** A model takes its paths from what commands print, and Git Bash has its own names for places. */
export function fromGitBash(path: string): string {
  return path
    .replace(/^\/([a-z])(?:\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:/`)
    .replace(/^\/tmp(?=\/|$)/, () => tmpdir());
}

/** Where an absolute path really leads, also if its end is missing or is a dangling link. */
export async function realDestination(path: string, linksFollowed = 0): Promise<string> {
  const real = await realpath(path).catch(ignoreMissing);
  if (real !== undefined) return real;
  if (dirname(path) === path) return path;
  if (linksFollowed > MOST_LINKS) throw new PhrasedError(msg`${path} is a loop of links.`);

  const folder = await realDestination(dirname(path), linksFollowed);
  const candidate = join(folder, basename(path));
  const link = await readlink(candidate).catch(() => undefined);
  return link === undefined ? candidate : realDestination(resolve(folder, link), linksFollowed + 1);
}

/** Whether `path` is `folder` or lies beneath it. Both must be absolute. */
export function isInside(folder: string, path: string, platform = process.platform): boolean {
  // Every call and every command asks this hundreds of times, and `relative` is slow.
  if (platform !== 'win32' && !UNTIDY.test(folder) && !UNTIDY.test(path))
    return path === folder || path.startsWith(`${folder}/`);
  const paths = platform === 'win32' ? nodePath.win32 : nodePath.posix;
  const route = paths.relative(folder, path);
  return route.split(paths.sep)[0] !== '..' && !paths.isAbsolute(route);
}

export function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}
