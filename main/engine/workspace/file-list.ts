// The files of a workspace that git does not ignore, and finding one by a part of its name.
import { readdir } from 'node:fs/promises';
import type { Git } from '../../platform/git/git';
import { findLayout } from '../../platform/git/layout';

const MOST_FILES = 200_000;
// Long enough to serve the keystrokes of one name from one listing.
const FILE_LIST_LIFE_MS = 5000;
const fileLists = new WeakMap<Git, { at: number; paths: Promise<string[]> }>();

/** With `places`, git looks only there. Where git fails, it is not known what it would ignore. */
export async function listFiles(git: Git, places: string[] = []): Promise<string[]> {
  const args = ['ls-files', '--cached', '--others', '--exclude-standard', '-z', '--', ...places];
  const paths = await git.fields(args).catch(async (error: unknown) => {
    if (await findLayout(git.cwd)) throw error;
    return walk(git.cwd);
  });
  return paths.slice(0, MOST_FILES);
}

/** The best first. The listing may be a few seconds old. */
export async function filesMatching({ git }: { git: Git }, typed: string, limit: number) {
  let known = fileLists.get(git);
  if (!known || Date.now() - known.at >= FILE_LIST_LIFE_MS)
    fileLists.set(
      git,
      (known = { at: Date.now(), paths: listFiles(git).catch(() => walk(git.cwd)) }),
    );
  const [{ go }, paths] = await Promise.all([import('fuzzysort'), known.paths]);
  if (!typed) return paths.slice(0, limit);
  return go(typed, paths, { limit, threshold: 0 }).map(({ target }) => target);
}

export function forgetFileList({ git }: { git: Git }): void {
  fileLists.delete(git);
}

/** For a folder without git: breadth first and bounded, since it may be a whole home folder. */
async function walk(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    const entries = await readdir(`${root}/${folder}`, { withFileTypes: true }).catch(() => []);
    for (const entry of entries) {
      const skipped = entry.name.startsWith('.') || entry.name === 'node_modules';
      if (!entry.isDirectory()) files.push(folder + entry.name);
      else if (!skipped && folders.length < 2000) folders.push(`${folder}${entry.name}/`);
    }
  }
  return files;
}
