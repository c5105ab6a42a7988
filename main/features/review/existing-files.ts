import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { isInside } from '../../platform/files/real-path';

/** Those of the paths that name a file in the folder. */
export async function existingFiles(folder: string, paths: string[]): Promise<string[]> {
  const isFile = async (given: string) => {
    const path = resolve(folder, given);
    return isInside(folder, path) && (await stat(path).catch(() => undefined))?.isFile();
  };
  const found = await Promise.all(paths.map(isFile));
  return paths.filter((_path, index) => found[index]);
}
