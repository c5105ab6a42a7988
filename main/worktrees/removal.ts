// Removing, archiving and restoring.
import { cp, lstat, mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CoppiceError } from '../core/errors';
import type { Git } from '../git/git';
import { dropKeptCommits, keepLeftBehind, lastHead } from './detached';
import { holdingsOf, type Holding } from './holdings';
import { folderNameOf } from './names';
import { endProcessesOf } from './processes';
import type { Worktree } from './records';
import { tipOf } from './start-point';
import { checkOutAsChanges, currentCommit, SNAPSHOT_IDENTITY } from './work';
import { isThere, type Worktrees } from './worktrees';

const MOST_LISTED = 30;
const COPY = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
const KINDS: Record<Holding['kind'], string> = {
  edit: 'edited',
  untracked: 'untracked',
  ignored: 'ignored',
  commit: 'unlanded commit',
  submodule: 'work in the submodule',
  unknown: 'cannot be read',
};

const archiveRef = (name: string) => `refs/coppice/archives/${folderNameOf(name)}`;
/** Holds what a commit cannot: ignored files and nested repositories. */
const archiveFolder = ({ records }: Worktrees, name: string) =>
  join(records.folder, `${folderNameOf(name)}.archive`);

export async function wouldLose(worktrees: Worktrees, worktree: Worktree): Promise<Holding[]> {
  const holdings = await holdingsOf(worktrees.git, worktree);
  const folder = archiveFolder(worktrees, worktree.name);
  return (await isThere(folder)) ? [...holdings, { kind: 'ignored', what: folder }] : holdings;
}

export async function refuseToLoseWork(worktrees: Worktrees, worktree: Worktree): Promise<void> {
  const holdings = await wouldLose(worktrees, worktree);
  if (holdings.length === 0) return;
  const remedy = 'Land or archive it, or pass --discard.';
  throw new CoppiceError(
    'failed',
    `${worktree.name} holds work that would be lost:\n${listed(holdings)}\n${remedy}`,
  );
}

export function remove(worktrees: Worktrees, worktree: Worktree, discard: boolean): Promise<void> {
  const { name, path, branch, ownsBranch } = worktree;
  return worktrees.exclusively(async () => {
    // Looked at once nothing can write there any more.
    await endProcessesOf(path);
    if (!discard) await refuseToLoseWork(worktrees, worktree);
    await worktrees.deleteCheckout(path);
    // git refuses if the user has since checked the branch out elsewhere, and then it stays.
    if (ownsBranch && (await worktrees.git.ask(['branch', '--delete', '--force', branch])))
      await passOnBase(worktrees, worktree);
    await dropKeptCommits(worktrees.git, worktree);
    await dropArchive(worktrees, name);
    await worktrees.records.delete(name);
  });
}

/** Those that were to land on a branch that is gone land where it was to. */
async function passOnBase({ records }: Worktrees, { branch, base }: Worktree): Promise<void> {
  for (const other of await records.list())
    if (other.base === branch) await records.save({ ...other, base });
}

export function archive(worktrees: Worktrees, worktree: Worktree): Promise<Worktree> {
  const { name, path } = worktree;
  return worktrees.exclusively(async () => {
    await endProcessesOf(path);
    const holdings = await holdingsOf(worktrees.git, worktree);
    const unkeepable = holdings.filter(({ kind }) => kind === 'unknown' || kind === 'submodule');
    if (unkeepable.length > 0)
      throw new CoppiceError('failed', `${name} cannot be archived whole:\n${listed(unkeepable)}`);

    const commit = await snapshot(worktrees.git, worktree);
    await worktrees.git.run(['update-ref', archiveRef(name), commit]);
    for (const { what } of holdings.filter(
      ({ kind, what }) => kind === 'ignored' || (kind === 'untracked' && what.endsWith('/')),
    )) {
      const target = join(archiveFolder(worktrees, name), what);
      await mkdir(dirname(target), { recursive: true });
      await cp(join(path, what), target, { ...COPY, filter: holdsData });
    }
    const archived = await worktrees.records.save({
      ...worktree,
      state: 'archived',
      archive: { commit, at: Date.now() },
    });
    await worktrees.deleteCheckout(path);
    return archived;
  });
}

/** Also of one that was deleted by hand, whose commits are all that is left. */
async function snapshot(main: Git, worktree: Worktree): Promise<string> {
  const { path, branch, prepared } = worktree;
  const exists = await isThere(path);
  const git = exists ? main.at(path) : main;
  if (exists) await keepLeftBehind(git, worktree);
  const head = exists ? 'HEAD' : ((await lastHead(main, path))?.commit ?? `refs/heads/${branch}`);
  const tree = `${exists ? await currentCommit(git, prepared) : head}^{tree}`;
  const save = ['commit-tree', '--no-gpg-sign', '-p', head, '-m', 'Archived work', tree];
  return (await git.run(save, { variables: SNAPSHOT_IDENTITY })).trim();
}

/** Dev servers leave sockets and pipes, which cannot be copied. */
async function holdsData(path: string): Promise<boolean> {
  const found = await lstat(path);
  return !found.isSocket() && !found.isFIFO();
}

/** Checks an archived worktree out again. `prepare` runs before its work is put back. */
export async function restore(
  worktrees: Worktrees,
  worktree: Worktree,
  prepare: () => Promise<Worktree>,
) {
  const { name, path, branch, archive: { commit } = { commit: '' } } = worktree;
  const head = (await worktrees.git.run(['rev-parse', '--verify', `${commit}^`])).trim();
  if (await isThere(path)) {
    throw new CoppiceError(
      'failed',
      `${path} is in the way of the archived ${name}. Move or delete it.`,
    );
  }
  await worktrees.reattach(
    worktree,
    (await tipOf(worktrees.git, branch)) === head ? undefined : head,
  );
  const prepared = await prepare();
  await checkOutAsChanges(worktrees.git.at(path).asUser, commit);
  const folder = archiveFolder(worktrees, name);
  if (await isThere(folder)) await cp(folder, path, COPY);
  const restored = await worktrees.records.save({ ...prepared, archive: undefined });
  await dropArchive(worktrees, name);
  return restored;
}

async function dropArchive(worktrees: Worktrees, name: string): Promise<void> {
  await worktrees.git.ask(['update-ref', '-d', archiveRef(name)]);
  await rm(archiveFolder(worktrees, name), { recursive: true, force: true });
}

function listed(holdings: Holding[]): string {
  const lines = holdings.slice(0, MOST_LISTED).map(({ kind, what }) => `  ${KINDS[kind]}: ${what}`);
  return [
    ...lines,
    ...(holdings.length > MOST_LISTED ? [`  and ${holdings.length - MOST_LISTED} more`] : []),
  ].join('\n');
}
