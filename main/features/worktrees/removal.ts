// Archiving and removing are one move: the worktree's folders are put away as they are.
import { dirname } from 'node:path';
import { CoppiceError, joined, messageOf, msg, type Words } from '../../core/text/phrase';
import { keptFolderOf, type Holding, type Worktree } from '../../engine/workspace/worktree-records';
import { isThere, succeeds } from '../../platform/files/entries';
import { findCommit } from '../../platform/git/history';
import { branchAt } from '../../platform/git/layout';
import { inGitFolder } from '../../platform/git/submodules';
import { endProcessesOf } from '../../platform/processes/marks';
import { stashOfWorktree, stashPin } from '../../platform/sandbox/git/stash';
import { gitFolderOf, moveFolder } from './checkout';
import { holdingsInFiles, ownCommits, withVersions, wouldLose } from './holdings';
import { keptPartsOf } from './moves';
import { detachedCommits, pinningCommit, pinOf } from './pins';
import { unpackArchive } from './restoring';
import { deleteKept, dropCopies, putWorkBack } from './safekeeping';
import { tipOf } from './start-point';
import { thin } from './thinning';
import { emptyTrash } from './trash';
import type { Worktrees } from './worktrees';

export interface Removal {
  discard?: boolean;
  /** The warning that was agreed to. If it no longer holds, nothing is removed. */
  seen?: Holding[];
  /** The user asked, so the repository's filters may run. */
  isAsked?: boolean;
}

const KEPT_DAYS = 14;
export const KEPT_MS = KEPT_DAYS * 86_400_000;
const MOST_LISTED = 30;
const KINDS: Record<Holding['kind'], Words> = {
  edit: 'edited',
  untracked: 'untracked',
  ignored: 'ignored',
  commit: msg`unlanded commit`,
  submodule: msg`work in the submodule`,
  unknown: msg`cannot be read`,
};

export function keptUntil({ removedAt = 0 }: Worktree): number {
  return removedAt + KEPT_MS;
}

export async function refuseToLoseWork(store: Worktrees, worktree: Worktree, removal: Removal) {
  const { discard, seen, isAsked } = removal;
  if (discard && !seen) return;
  const holdings = await wouldLose(store, worktree, isAsked);
  if (holdings.length === 0) return;
  if (!discard) {
    const problem = msg`${worktree.name} holds work that has not landed:\n${listed(holdings)}`;
    throw CoppiceError.failed`${problem}\nLand or archive it, or pass --discard.`;
  }
  const keyOf = ({ kind, what, version }: Holding) => JSON.stringify([kind, what, version]);
  const agreed = new Set(seen?.map(keyOf));
  if ((await withVersions(worktree, holdings)).every((each) => agreed.has(keyOf(each)))) return;
  throw CoppiceError.failed`${worktree.name} has changed since you were asked.`;
}

export function remove(store: Worktrees, target: Worktree, removal: Removal): Promise<void> {
  return store.exclusively(async () => {
    let worktree = await store.current(target);
    // Looked at once nothing can write there any more.
    await endProcessesOf(worktree.path);
    await refuseToLoseWork(store, worktree, removal);
    if (worktree.archive) worktree = await unpackArchive(store, worktree);
    await keep(store, worktree, { removedAt: Date.now() }, removal.isAsked);
    await forget(store, (await store.records.removed()).filter(hasExpired));
  });
}

export function archive(store: Worktrees, target: Worktree): Promise<void> {
  return store.exclusively(async () => {
    const worktree = await store.current(target);
    if (worktree.state === 'archived') return;
    await endProcessesOf(worktree.path);
    await keep(store, worktree, {}, true);
  });
}

/** Deletes removed worktrees for good, and returns them. It needs no free space. */
export function empty(store: Worktrees, isWanted: (removed: Worktree) => boolean) {
  return store.whileLocked(async () => {
    // A step that waits for space must not keep that space from being freed.
    const isSettled = await succeeds(store.settleMoves());
    const chosen: Worktree[] = [];
    for (const each of (await store.records.removed()).filter(isWanted)) {
      // Without its files, it may be half way through being restored.
      if (isSettled || (await isThere(keptPartsOf(each).files))) chosen.push(each);
    }
    await forget(store, chosen);
    return chosen;
  });
}

export function hasExpired(removed: Worktree): boolean {
  return keptUntil(removed) < Date.now();
}

async function forget({ git, gitSteps, records }: Worktrees, removed: Worktree[]): Promise<void> {
  const stashes = await Promise.all(
    removed.map((worktree) => stashOfWorktree(keptPartsOf(worktree).gitFolder)),
  );
  for (const worktree of removed) await deleteKept(worktree);
  const refs = new Set([...removed.map(pinOf), ...stashes.flat().map(({ id }) => stashPin(id))]);
  await gitSteps.deleteRefs(git, [...refs]);
  // Last, so that whatever a crash leaves is still listed.
  for (const worktree of removed) await records.delete(worktree);
}

async function keep(
  store: Worktrees,
  worktree: Worktree,
  removal: Pick<Worktree, 'removedAt'>,
  isAsked = false,
): Promise<void> {
  const { git, gitSteps } = store;
  const { path, branch, state } = worktree;
  const wasKept = state === 'archived';
  const gitFolder = await gitFolderOf(git, path);
  await (wasKept ? store.refuseIfInTheWay(worktree) : putWorkBack(worktree));
  await dropCopies(worktree);
  const own = gitFolder ? inGitFolder(git, gitFolder) : undefined;
  const viewer = isAsked ? git.withFilters : git;
  const before = worktree.kept ?? {
    state: wasKept ? 'preparing' : state,
    head: own && (await findCommit(own, 'HEAD')),
    headBranch: gitFolder && (await branchAt(gitFolder)),
    commits: await ownCommits(git, worktree).catch(() => []),
    holdings: await holdingsInFiles(viewer, worktree).catch((error: unknown) => [
      { kind: 'unknown' as const, what: messageOf(error) },
    ]),
  };
  const tip = await tipOf(git, branch);
  const kept = { ...before, tip, detached: await detachedCommits(git, worktree) };
  const result: Worktree = { ...worktree, ...removal, state: 'archived', kept };
  const earlier = wasKept ? await findCommit(git, pinOf(worktree)) : undefined;
  const commits = [kept.head, tip, earlier, ...kept.detached].flatMap((each) => each ?? []);
  const pin = await pinningCommit(git, own, commits);

  await store.move({ type: 'keep', worktree: result, pin }, async () => {
    await gitSteps.changeRefs(git, [{ ref: pinOf(worktree), to: pin }]);
    const parts = keptPartsOf(worktree);
    // The files first: on Windows any program that has one open can refuse this.
    if (await isThere(path)) await moveFolder(path, parts.files);
    if (gitFolder) await moveFolder(gitFolder, parts.gitFolder);
  });
  if (wasKept) return;
  // All that a failure here costs is space.
  await thin(git, store.records, keptFolderOf(result), result).catch(() => undefined);
  for (const place of [keptFolderOf(result), path]) await emptyTrash(dirname(place));
}

function listed(holdings: Holding[]): Words {
  const lines = holdings
    .slice(0, MOST_LISTED)
    .map(({ kind, what }) => msg`  ${KINDS[kind]}: ${what}`);
  if (holdings.length > MOST_LISTED) lines.push(msg`  and ${holdings.length - MOST_LISTED} more`);
  return joined(lines, '\n');
}
