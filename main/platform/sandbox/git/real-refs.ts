// The refs of the real repository, read and changed by git.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { entryPaths, inBatches } from '../../files/entries';
import type { Git } from '../../git/git';
import { branchAt, readPointer } from '../../git/layout';
import type { GitFolders } from './notes';
import { isSymbolic, type RefChange, type Refs } from './ref-rules';
import { ignoreRefusal, type Round } from './round';

const FORMAT = '--format=%(refname) %(if)%(symref)%(then)ref: %(symref)%(else)%(objectname)%(end)';
/** What HEAD's file says in a repository that keeps its refs in tables. */
const IN_TABLES = 'refs/heads/.invalid';

export async function usesTables({ common }: Round): Promise<boolean> {
  return (await common.real.list()).folders.includes('reftable');
}

/** With tables, also HEAD and its like, which are otherwise files. */
export async function realRefs(round: Round): Promise<Refs> {
  const { git, common, own, sightings } = round;
  const hasTables = await usesTables(round);
  const foldersIn = async (path: string): Promise<string[]> => {
    const list = () => entryPaths(path, (entry) => entry.isDirectory());
    const inner = await sightings.of(`folders ${path}`, [path], list);
    return [path, ...(await inBatches(inner, foldersIn)).flat()];
  };
  const sources = hasTables
    ? [common, own].map(({ real }) => join(real.root, 'reftable'))
    : [join(common.real.root, 'packed-refs'), ...(await foldersIn(join(common.real.root, 'refs')))];
  return sightings.of('refs', sources, async () => {
    const flags = hasTables ? ['--include-root-refs'] : [];
    const listing = await git.run(['for-each-ref', FORMAT, ...flags]);
    const lines = listing.matchAll(/^([^ \n]+) (.+)$/gm);
    const refs = new Map([...lines].map(([, ref = '', value = '']) => [ref, value]));
    // A branch without a commit.
    if (hasTables && !refs.has('HEAD'))
      refs.set('HEAD', `ref: ${(await git.run(['symbolic-ref', 'HEAD'])).trim()}`);
    return refs;
  });
}

/** All or none, each only from the value that it names. */
export async function changeRealRefs(git: Git, changes: RefChange[], message: string) {
  const [first] = changes;
  if (first && isSymbolic(first.to)) {
    const target = first.to?.slice('ref: '.length) ?? '';
    await git.run(['symbolic-ref', '-m', message, first.ref, target]);
    return;
  }
  const lines = changes.map(({ ref, from, to }) => {
    const old = isSymbolic(from) ? '' : ` ${from}`;
    if (to === undefined) return `delete ${ref}${old}\n`;
    return from === undefined ? `create ${ref} ${to}\n` : `update ${ref} ${to}${old}\n`;
  });
  // git would take a list that a crash has cut short for all of it.
  const input = `start\n${lines.join('')}commit\n`;
  await git.run(['update-ref', '--no-deref', '-m', message, '--stdin'], { input });
}

/** Whether the repository has these objects, and all that they lead to. */
export async function isComplete({ git, tips }: Round, ids: string[]): Promise<boolean> {
  const unknown = [...new Set(ids)].filter((id) => !tips.has(id));
  if (unknown.length === 0) return true;
  const input = `${[...unknown, ...[...tips].map((id) => `^${id}`)].join('\n')}\n`;
  const command = ['rev-list', '--objects', '--quiet', '--missing=allow-promisor', '--stdin'];
  if ((await git.run(command, { input }).catch(ignoreRefusal)) === undefined) return false;
  for (const id of unknown) tips.add(id);
  return true;
}

/** The branches that other checkouts are on, or will be on again after a rebase. */
export async function checkedOutElsewhere(git: Git, { gitFolder, commonFolder }: GitFolders) {
  const worktrees = join(commonFolder, 'worktrees');
  const ids = await readdir(worktrees).catch(() => []);
  const others = [commonFolder, ...ids.map((id) => join(worktrees, id))].filter(
    (folder) => folder !== gitFolder,
  );
  const branchOf = async (folder: string) => {
    const branch = await branchAt(folder);
    const ask = () => git.with({ GIT_DIR: folder }).ask(['symbolic-ref', '--quiet', 'HEAD']);
    return (branch === IN_TABLES ? await ask() : branch) ?? branchInRebase(folder);
  };
  return new Set((await inBatches(others, branchOf)).flatMap((branch) => branch ?? []));
}

/** HEAD is on none meanwhile. */
export async function branchInRebase(gitFolder: string): Promise<string | undefined> {
  const named = (name: string) => readPointer(join(gitFolder, name, 'head-name'));
  return /^refs\/heads\/.+/.exec(
    (await named('rebase-merge')) || (await named('rebase-apply')),
  )?.[0];
}
