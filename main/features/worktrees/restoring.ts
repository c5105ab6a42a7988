// Brings back a worktree that was archived, removed, or deleted by hand. It may then need its set-up.
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { CoppiceError, msg } from '../../core/text/phrase';
import { branchOf } from '../../engine/workspace/worktree-names';
import { keptFolderOf, type Worktree } from '../../engine/workspace/worktree-records';
import { writeAtomically } from '../../platform/files/atomic-write';
import { isThere } from '../../platform/files/entries';
import { renamePatiently } from '../../platform/files/rename';
import { idOf } from '../../platform/git/history';
import { checkOut, checkOutAgain, gitFolderOf, readTree } from './checkout';
import { isCheckedOut, keptPartsOf, restoreRefs } from './moves';
import { oldArchiveFolder, oldArchiveHoldings, unpackOldArchive } from './old-archives';
import { freePortBlock } from './ports';
import { copyWorkAside, dropCopies } from './safekeeping';
import { tipOf } from './start-point';
import { fill } from './thinning';
import { freeName, type Worktrees } from './worktrees';

/** For a worktree that is archived, or whose folder is gone. */
export function bringBack(store: Worktrees, target: Worktree): Promise<Worktree> {
  return store.exclusively(async () => {
    let worktree = await store.current(target);
    if (worktree.archive) return unpackArchive(store, worktree);
    if (worktree.kept) worktree = await takeOut(store, worktree, worktree.name);
    return (await isThere(worktree.path)) ? worktree : reattach(store, worktree);
  });
}

/** If its name has been taken since, it gets a number. */
export function restoreRemoved(store: Worktrees, id: string): Promise<Worktree> {
  return store.exclusively(async () => {
    const removed = await store.getRemoved(id);
    const { name, branch, ownsBranch, kept } = removed;
    const isAsLeft = kept?.tip && (await tipOf(store.git, branch)) === kept.tip;
    const isFree = isAsLeft && !(await store.records.find(name));
    const naming = { name, orSimilar: true, branch: ownsBranch && !isFree ? undefined : branch };
    return takeOut(store, removed, await freeName(store, naming));
  });
}

async function takeOut(store: Worktrees, record: Worktree, name: string): Promise<Worktree> {
  const { git, home } = store;
  const { kept } = record;
  if (!kept) throw CoppiceError.storage`The record of ${name} is damaged.`;
  const path = await store.pathFor(name);
  await store.refuseIfInTheWay({ path, name });
  const branch = record.ownsBranch ? branchOf(name) : record.branch;
  const port = await freePortBlock(home, { ...record, path });
  const parts = keptPartsOf(record);
  const hasFiles = await isThere(parts.files);
  const lacksDependencies = hasFiles && (await fill(git, keptFolderOf(record)));
  const needsSetUp = lacksDependencies || path !== record.path || port !== record.port;
  const state = needsSetUp ? 'preparing' : kept.state;
  const formerPaths =
    path === record.path ? record.formerPaths : [...(record.formerPaths ?? []), record.path];
  const known = { ...record, kept: undefined, removedAt: undefined };
  const worktree: Worktree = { ...known, name, path, formerPaths, branch, port, state };
  if (hasFiles && state === 'preparing') await copyWorkAside(worktree, parts.files, kept.holdings);

  const newBranchAt = record.ownsBranch && !(await tipOf(git, branch)) ? kept.tip : undefined;
  if (kept.head && (await isThere(parts.gitFolder))) {
    const was = kept.headBranch?.replace('refs/heads/', '');
    const wanted = was === record.branch ? branch : was;
    const isNew = wanted === branch && newBranchAt === kept.head;
    const on = isNew ? wanted : await branchAsLeft(store, wanted, kept.head);
    const head = join(parts.gitFolder, 'HEAD');
    // An agent can write there, and may have left a link.
    await rm(head, { force: true });
    await writeAtomically(head, `${on ? `ref: refs/heads/${on}` : kept.head}\n`);
  }
  const intent = { type: 'restore', kept: record, worktree, newBranchAt } as const;
  await store.move(intent, async () => {
    await restoreRefs(store, intent);
    if (hasFiles) await renamePatiently(parts.files, path);
  });
  if (hasFiles) await store.freshenIndex(path);
  return store.get(name);
}

/** For an archive of release 0.1.0. The caller holds the lock. */
export async function unpackArchive(store: Worktrees, worktree: Worktree): Promise<Worktree> {
  const { git, records } = store;
  const { commit = '' } = worktree.archive ?? {};
  await store.refuseIfInTheWay(worktree);
  const head = await idOf(git, `${commit}^`);
  const on = await branchAsLeft(store, worktree.branch, head);
  const folder = oldArchiveFolder(records, worktree);
  return store.make({ ...worktree, state: 'preparing' }, async (marked, draft) => {
    await checkOut(marked, draft, on ? [on] : ['--detach', head]);
    await unpackOldArchive(marked.at(draft.files), commit, folder);
    await copyWorkAside(worktree, draft.files, await oldArchiveHoldings(git, commit, folder));
  });
}

/** Release 0.1.0 checked out in place. Where that was killed there is no index, and files are missing. */
export async function completeCheckout(store: Worktrees, { path }: Worktree): Promise<void> {
  const gitFolder = await gitFolderOf(store.git, path);
  if (!gitFolder || (await isThere(join(gitFolder, 'index')))) return;
  const git = store.git.at(path).asUser.with({ GIT_INDEX_FILE: join(gitFolder, 'index.new') });
  await rm(join(gitFolder, 'index.new.lock'), { force: true });
  await readTree(git, 'HEAD');
  for (const name of ['index.lock', 'locked']) await rm(join(gitFolder, name), { force: true });
  await rename(join(gitFolder, 'index.new'), join(gitFolder, 'index'));
}

/** Its git folder still has its HEAD, what was staged, and the commits of its submodules. */
async function reattach(store: Worktrees, worktree: Worktree): Promise<Worktree> {
  const { name, path, branch } = worktree;
  const gitFolder = await gitFolderOf(store.git, path);
  if (!gitFolder && !(await tipOf(store.git, branch))) {
    const remedy = msg`"coppice worktree remove ${name}" frees the name.`;
    throw CoppiceError.failed`The folder and the branch of ${name} are both gone. ${remedy}`;
  }
  await dropCopies(worktree);
  const made = await store.make(
    { ...worktree, state: 'preparing', prepared: undefined, unclaimed: undefined },
    (marked, draft) =>
      gitFolder
        ? checkOutAgain(marked, { ...draft, gitFolder })
        : checkOut(marked, draft, [branch]),
  );
  await store.freshenIndex(path);
  return made;
}

/** Under a branch that has moved, the files would look like the reverse of that move. */
async function branchAsLeft({ git }: Worktrees, branch: string | undefined, head: string) {
  const isAsLeft = branch && (await tipOf(git, branch)) === head;
  return isAsLeft && !(await isCheckedOut(git, branch)) ? branch : undefined;
}
