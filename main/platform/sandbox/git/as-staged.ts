import { readFile, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { GitAccess } from './repository';

/**
 * Settings with which git takes these tracked files for what is staged. Commands see them without
 * a secret that was added since, and must not commit that copy.
 */
export async function takenAsStaged(
  paths: string[],
  { top, users }: GitAccess['attributes'],
  folder: string,
): Promise<string[]> {
  if (paths.length === 0) return [];
  const patternOf = (path: string) =>
    JSON.stringify(`/${relative(top, path).replace(/[\\*?[]/g, '\\$&')}`);
  const lines = paths.map((path) => `${patternOf(path)} filter=withheld\n`);
  const file = join(folder, 'attributes');
  await writeFile(file, `${await readFile(users, 'utf8').catch(() => '')}\n${lines.join('')}`);
  return [`core.attributesFile=${file}`, 'filter.withheld.clean=git cat-file blob :%f'];
}
