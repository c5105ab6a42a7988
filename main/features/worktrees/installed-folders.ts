// Keeps what a package manager installed out of the work, where the project does not ignore it.
import { writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { foldersAbove } from '../../platform/files/tree';
import type { Git } from '../../platform/git/git';
import { exclude, patternFor } from './patterns';
import { INSTALLED_FOLDER, statusOf } from './work';

/** Those that git neither tracks nor ignores. */
export async function installedFolders(git: Git): Promise<string[]> {
  const untracked = (await statusOf(git)).filter(({ code }) => code === '??');
  const outermost = (path: string) =>
    foldersAbove(path).find((folder) => INSTALLED_FOLDER.test(`${folder}/`)) ?? [];
  return [...new Set(untracked.flatMap(({ path }) => outermost(path)))];
}

/** `spared` are someone's work, such as a test's fixture. No file that git tracks changes. */
export async function ignoreInstalled(git: Git, spared: string[]): Promise<void> {
  for (const folder of (await installedFolders(git)).filter((each) => !spared.includes(each))) {
    if (await git.run(['ls-files', '--', folder])) continue;
    // `npm ci` and `yarn add` delete whatever they did not put there.
    if (posix.basename(folder) === 'node_modules' && !/[\r\n]/.test(folder))
      await exclude(git, `${patternFor(folder)}/`);
    // One that is there already is the project's own word on it.
    else
      await writeFile(join(git.cwd, folder, '.gitignore'), '*\n', { flag: 'wx' }).catch(() => null);
  }
}
