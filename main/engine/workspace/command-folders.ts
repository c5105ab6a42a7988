import { resolve } from 'node:path';
import type { Workspace } from './workspace';

/** Each `.claude/commands`, with the number of its commands and their fields that have no effect. */
export function commandFolders({ registry }: Workspace) {
  const folders = new Map<string, { file: string; count: number; unused: string[] }>();
  for (const { name, file, unused = [] } of registry.listings.skills?.items ?? []) {
    if (!file || !name.startsWith('/')) continue;
    const path = resolve(file, ...name.split(':').map(() => '..'));
    const before = folders.get(path) ?? { count: 0, unused: [] };
    folders.set(path, {
      file: path,
      count: before.count + 1,
      unused: [...new Set([...before.unused, ...unused])],
    });
  }
  return [...folders.values()];
}
