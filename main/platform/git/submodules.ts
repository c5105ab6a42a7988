// A worktree has its own repository of each submodule, inside its git folder.
import { readFile, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { writeAtomically } from '../files/atomic-write';
import { infoOf, isThere, liesBehindLink, namesIn } from '../files/entries';
import { slashed } from '../files/real-path';
import type { Git } from './git';

/** Where a checkout's files and its git folder are. */
export interface Parts {
  files: string;
  gitFolder: string;
}

const PATH_SETTING = '^submodule\\..*\\.path$';
const LEAVES_ITS_FOLDER = /^[\\/]|(^|[\\/])\.\.([\\/]|$)/;

/** As `.gitmodules` has them: the checkout's, or the one that these flags of `git config` name. */
export async function submodulesOf(git: Git, source = ['--file', '.gitmodules']) {
  const listing = await git.ask(['config', ...source, '-z', '--get-regexp', PATH_SETTING]);
  const found = [...(listing ?? '').matchAll(/submodule\.([^\n]*)\.path\n([^\0]*)\0/g)];
  return found
    .map(([, name = '', path = '']) => ({ name, path }))
    .filter(({ name, path }) => !LEAVES_ITS_FOLDER.test(name) && !LEAVES_ITS_FOLDER.test(path));
}

/** For questions about a repository's commits. Its files need not exist. */
export function inGitFolder(git: Git, gitFolder: string): Git {
  return git.inert.at(gitFolder).with({ GIT_DIR: gitFolder, GIT_WORK_TREE: gitFolder });
}

/** At any depth, also of submodules that are no longer checked out. A name may hold slashes. */
export async function submoduleRepositories(gitFolder: string, prefix = '', within = '') {
  const found: { name: string; gitFolder: string }[] = [];
  for (const entry of await namesIn(join(gitFolder, 'modules', within))) {
    const name = within + entry;
    const folder = join(gitFolder, 'modules', name);
    if (!(await infoOf(folder))?.isDirectory()) continue;
    if (await isThere(join(folder, 'HEAD'))) {
      found.push({ name: prefix + name, gitFolder: folder });
      found.push(...(await submoduleRepositories(folder, `${prefix}${name}/`)));
    } else found.push(...(await submoduleRepositories(gitFolder, prefix, `${name}/`)));
  }
  return found;
}

/** A submodule and its repository name each other by relative paths. Mends those for a move. */
export async function relinkSubmodules(git: Git, now: Parts, then: Parts): Promise<void> {
  if (!(await isThere(join(now.gitFolder, 'modules')))) return;
  const submodules = await submodulesOf(git, ['--file', join(now.files, '.gitmodules')]);
  for (const { name, path } of submodules) {
    const inner = ({ files, gitFolder }: Parts) => ({
      files: join(files, path),
      gitFolder: join(gitFolder, 'modules', name),
    });
    const { files, gitFolder } = inner(then);
    const setting = `\tworktree = ${JSON.stringify(slashed(relative(gitFolder, files)))}`;
    const pointer = `gitdir: ${slashed(relative(files, gitFolder))}\n`;
    const withSetting = (text: string) => text.replace(/^\s*worktree = .*/m, () => setting);
    const isLinked =
      (await rewrite(now.gitFolder, `modules/${name}/config`, withSetting)) &&
      (await rewrite(now.files, `${path}/.git`, () => pointer));
    if (isLinked) await relinkSubmodules(git, inner(now), inner(then));
  }
}

/** An agent can write there, and may have left a link. */
async function rewrite(root: string, path: string, change: (text: string) => string) {
  if (!(await infoOf(root, path))?.isFile() || (await liesBehindLink(root, path))) return false;
  const text = await readFile(join(root, path), 'utf8');
  // A crash must not leave a temporary file among the work, and `.git` is written whole anyway.
  const write = path.endsWith('.git') ? writeFile : writeAtomically;
  if (change(text) !== text) await write(join(root, path), change(text));
  return true;
}
