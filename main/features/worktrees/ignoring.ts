// Has git ignore what is no work: links, and packages that the project does not ignore itself.
import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { foldersAbove } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { askForPath } from '../../platform/git/history';
import { INSTALLED_FOLDER, statusOf } from './work';

/** The gitignore pattern that names this path alone. */
export function patternFor(path: string): string {
  return `/${path.replace(/[*?[\\]/g, '\\$&')}`;
}

/** Has all of the repository's checkouts ignore it. */
export async function exclude(git: Git, pattern: string): Promise<void> {
  const file = await askForPath(git, 'info/exclude');
  await mkdir(dirname(file), { recursive: true });
  await appendFile(file, `\n${pattern}\n`);
}

/** The folders of packages that git neither tracks nor ignores. */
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
    // A .gitignore that is there already is the project's own word on it.
    else
      await writeFile(join(git.cwd, folder, '.gitignore'), '*\n', { flag: 'wx' }).catch(() => null);
  }
}
