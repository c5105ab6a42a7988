import { stat } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { CoppiceError } from '../../core/text/phrase';
import { filterInBatches } from '../../platform/files/entries';
import { isInside, slashed } from '../../platform/files/real-path';

/** The absolute path. It lies in the folder as it is written, though a link may lead out. */
export function within(cwd: string, given: string): string {
  if (given.includes('\0')) throw CoppiceError.usage`A name cannot hold a NUL character.`;
  const path = resolve(cwd, given);
  if (!isInside(cwd, path)) throw CoppiceError.usage`${given} is outside the agent's folder.`;
  return path;
}

/** From the folder, or absolute for what lies outside it. */
export function nameIn(cwd: string, path: string): string {
  return isInside(cwd, path) ? slashed(relative(cwd, path)) : path;
}

/** The paths that name a file in the folder. */
export function existingFiles(folder: string, paths: string[]): Promise<string[]> {
  return filterInBatches(paths, async (given) => {
    const path = resolve(folder, given);
    return isInside(folder, path) && (await stat(path).catch(() => undefined))?.isFile();
  });
}
