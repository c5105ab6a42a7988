import { access, constants, stat } from 'node:fs/promises';
import { posix, win32 } from 'node:path';
import type { Environment } from '../config/home';

/**
 * Where a program may be. Left to itself, the system would also try the current folder (Windows)
 * and relative entries of PATH, and find a program that came with the project.
 */
export function programCandidates(
  name: string,
  environment: Environment,
  platform: NodeJS.Platform,
): string[] {
  const paths = platform === 'win32' ? win32 : posix;
  const file = platform === 'win32' ? `${name}.exe` : name;
  return (environment.PATH ?? environment.Path ?? '/usr/bin:/bin')
    .split(paths.delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => paths.isAbsolute(folder))
    .map((folder) => paths.join(folder, file));
}

export async function findProgram(
  name: string,
  environment: Environment,
): Promise<string | undefined> {
  const candidates = programCandidates(name, environment, process.platform);
  const usable = await Promise.all(candidates.map(isProgram));
  return candidates[usable.indexOf(true)];
}

export function isProgram(path: string): Promise<boolean> {
  return access(path, constants.X_OK)
    .then(async () => (await stat(path)).isFile())
    .catch(() => false);
}
