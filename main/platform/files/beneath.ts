import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';

interface Limits {
  files: number;
  folders: number;
  /** The levels of folders beneath the first. */
  depth: number;
}

/**
 * The files with a wanted name, in a fixed order, a folder's own before those of the folders in it.
 * Links are followed, and each folder is read once. Folders that start with `.` or `_` are passed over.
 */
export async function filesBeneath(top: string, wanted: RegExp, limits: Limits) {
  const files: string[] = [];
  const seen = new Set<string>();
  let isCut = false;
  async function visit(folder: string, depth: number): Promise<void> {
    const real = await realpath(folder).catch(() => undefined);
    if (!real || seen.has(real) || !(await stat(real)).isDirectory()) return;
    if (depth > limits.depth || seen.size > limits.folders) return void (isCut = true);
    seen.add(real);
    const entries = await readdir(real, { withFileTypes: true }).catch(() => []);
    const pathsOf = (some: typeof entries) => some.map(({ name }) => join(folder, name)).sort();
    for (const path of pathsOf(
      entries.filter((each) => wanted.test(each.name) && !each.isDirectory()),
    ))
      files.push(path);
    for (const path of pathsOf(
      entries.filter((each) => !each.isFile() && !/^[._]|^node_modules$/.test(each.name)),
    )) {
      if (files.length <= limits.files) await visit(path, depth + 1);
    }
  }
  await visit(top, 0);
  return { files: files.slice(0, limits.files), isCut: isCut || files.length > limits.files };
}
