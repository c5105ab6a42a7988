// Which paths a piece of work touches, to tell without merging that two cannot conflict.
import { foldersAbove } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';

export interface Footprint {
  /** A renamed file counts under both names. */
  files: Set<string>;
  /** The folders, at every depth, that gain a file. */
  filled: Set<string>;
  /** The folders that lose one, and so may have been renamed. */
  emptied: Set<string>;
}

export async function footprintOf(git: Git, from: string, to: string): Promise<Footprint> {
  const flags = ['-r', '-z', '--no-renames', '--name-status'];
  const fields = await git.fields(['diff-tree', ...flags, from, to]);
  const footprint: Footprint = { files: new Set(), filled: new Set(), emptied: new Set() };
  for (let index = 0; index < fields.length; index += 2) {
    const [status, path = ''] = [fields[index], fields[index + 1]];
    footprint.files.add(path);
    const folders = status === 'A' ? footprint.filled : status === 'D' && footprint.emptied;
    if (folders) for (const folder of foldersAbove(path)) folders.add(folder);
  }
  return footprint;
}

export function mayCollide(a: Footprint, b: Footprint): boolean {
  const reaches = (one: Footprint, other: Footprint) =>
    meet(one.files, other.filled) || meet(one.emptied, other.filled);
  return meet(a.files, b.files) || reaches(a, b) || reaches(b, a);
}

function meet(a: Set<string>, b: Set<string>): boolean {
  if (a.size > b.size) return meet(b, a);
  for (const path of a) if (b.has(path)) return true;
  return false;
}
