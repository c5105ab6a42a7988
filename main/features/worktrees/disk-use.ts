import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** In bytes. Links are not followed, and what vanishes meanwhile counts as nothing. */
export async function diskUse(root: string): Promise<number> {
  let bytes = 0;
  const folders = [root];
  for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
    const here = folder;
    const entries = await readdir(here, { withFileTypes: true }).catch(() => []);
    const measure = async (name: string) =>
      (await lstat(join(here, name)).catch(() => undefined))?.size ?? 0;
    for (const entry of entries) if (entry.isDirectory()) folders.push(join(here, entry.name));
    const sizes = await Promise.all(
      entries.filter((entry) => entry.isFile()).map(({ name }) => measure(name)),
    );
    bytes += sizes.reduce((sum, size) => sum + size, 0);
  }
  return bytes;
}
