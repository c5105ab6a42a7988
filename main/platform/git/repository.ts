import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Git } from './git';
import { mainRootOf, type Layout } from './layout';

export type Repository = Omit<Layout, 'commonFolder'>;

export async function findRepository(git: Git): Promise<Repository | undefined> {
  const answer = await git.ask(['rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir']);
  const paths = answer?.split(/\r?\n/).map((path) => realpath(resolve(git.cwd, path))) ?? [];
  const [root, gitFolder, common] = await Promise.all(paths);
  if (!root || !gitFolder || !common) return undefined;
  if (gitFolder === common) return { root, mainRoot: root, gitFolder };
  return { root, mainRoot: await mainRootOf(common), gitFolder };
}

/** `undefined` on a detached HEAD. */
export async function currentBranch(git: Git): Promise<string | undefined> {
  // `--short` gives `heads/NAME` where a tag has the same name.
  return (await git.ask(['symbolic-ref', '--quiet', 'HEAD']))?.replace(/^refs\/heads\//, '');
}

/** One line for the system prompt. */
export async function describeState(git: Git, meanwhile?: () => void): Promise<string> {
  const command = ['status', '--porcelain', '--branch', '--no-ahead-behind'];
  const status = await git.ask(command, { meanwhile });
  if (status === undefined) return 'not a repository';
  const [heading = '', ...changes] = status.split('\n');
  const branch = heading.slice('## '.length).split('...')[0];
  return `${branch}, ${changes.length === 0 ? 'clean' : `${changes.length} uncommitted paths`}`;
}
