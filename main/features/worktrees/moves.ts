// The journalled steps of a worktree. Each prepares out of sight, takes effect with one rename,
// and is completed by the same code that settles it after a crash.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import {
  keptFolderOf,
  worktreeRecord,
  type Worktree,
} from '../../engine/workspace/worktree-records';
import { isThere } from '../../platform/files/entries';
import { withLock } from '../../platform/files/lock';
import { renamePatiently } from '../../platform/files/rename';
import type { Git } from '../../platform/git/git';
import { findCommit } from '../../platform/git/history';
import type { Parts } from '../../platform/git/submodules';
import type { Step } from '../../platform/steps/steps';
import {
  deleteCheckout,
  deleteDraft,
  deleteGitFolder,
  draftOf,
  gitFolderOf,
  place,
} from './checkout';
import { oldArchiveFolder, oldArchiveRef } from './old-archives';
import { detachedCommits, detachedRef, pinOf } from './pins';
import { freePortBlock } from './ports';
import type { Worktrees } from './worktrees';

export const move = z.lazy(() =>
  z.discriminatedUnion('type', [
    /** `newBranchAt`: the step makes its branch. */
    z.object({
      type: z.literal('make'),
      worktree: worktreeRecord,
      newBranchAt: z.optional(z.string()),
    }),
    /** Archives it, or with `removedAt` removes it. */
    z.object({ type: z.literal('keep'), worktree: worktreeRecord, pin: z.string() }),
    z.object({
      type: z.literal('restore'),
      kept: worktreeRecord,
      worktree: worktreeRecord,
      newBranchAt: z.optional(z.string()),
    }),
    z.object({ type: z.literal('scratch'), path: z.string() }),
  ]),
);
export type Move = z.infer<typeof move>;

export function keptPartsOf(worktree: Worktree): Parts {
  const folder = keptFolderOf(worktree);
  return { files: join(folder, 'files'), gitFolder: join(folder, 'git') };
}

/** Completes a step that has taken effect, and rolls back one that has not. */
export async function settleMove(store: Worktrees, left: Move, step: Step): Promise<void> {
  if (left.type === 'make') return settleMaking(store, left, step);
  if (left.type === 'keep') return settleKeeping(store, left);
  if (left.type === 'restore') return settleRestoring(store, left);
  await deleteDraft(await draftOf(store.git, left.path, step));
  await deleteCheckout(store.git, left.path);
}

/** The step took effect if the files are at their path. */
async function settleMaking(store: Worktrees, left: Move & { type: 'make' }, step: Step) {
  const { git, gitSteps, records } = store;
  const { worktree } = left;
  const draft = await draftOf(git, worktree.path, step);
  if ((await isThere(draft.files)) || !(await isThere(worktree.path))) {
    await deleteDraft(draft);
    return dropNewBranch(store, left);
  }
  await place(git, draft, worktree.path);
  await saveWithPorts(store, { ...worktree, archive: undefined });
  if (!worktree.archive) return;
  await gitSteps.deleteRefs(git, [oldArchiveRef(worktree)]);
  await rm(oldArchiveFolder(records, worktree), { recursive: true, force: true });
}

/** The step took effect if the worktree is pinned, and both of its folders have been put away. */
async function settleKeeping(
  store: Worktrees,
  { worktree, pin }: Move & { type: 'keep' },
): Promise<void> {
  const { git, gitSteps, records } = store;
  const parts = keptPartsOf(worktree);
  if ((await findCommit(git, pinOf(worktree))) !== pin) return;
  const gitFolder = await gitFolderOf(git, worktree.path);
  const areFilesAway = await isThere(parts.files);
  const isGitAway = await isThere(parts.gitFolder);
  if ((gitFolder && !isGitAway) || (!areFilesAway && (await isThere(worktree.path)))) {
    if (areFilesAway) await renamePatiently(parts.files, worktree.path);
    return gitSteps.deleteRefs(git, [pinOf(worktree)]);
  }
  // A move to another disk leaves it in both places for a moment.
  if (gitFolder) await deleteGitFolder(gitFolder);
  await records.save(worktree);
  if (worktree.removedAt !== undefined) await releaseName(store, worktree);
}

async function releaseName(
  { git, gitSteps, records }: Worktrees,
  worktree: Worktree,
): Promise<void> {
  const { name, branch, base, ownsBranch, kept } = worktree;
  const ref = `refs/heads/${branch}`;
  const tip = await findCommit(git, ref);
  // The user may have checked it out elsewhere, or moved it, and then it stays.
  const goes = ownsBranch && (!tip || (tip === kept?.tip && !(await isCheckedOut(git, branch))));
  const detached = await detachedCommits(git, worktree);
  const refs = [...(goes && tip ? [ref] : []), ...detached.map((it) => detachedRef(worktree, it))];
  await gitSteps.deleteRefs(git, refs);
  // Worktrees that were to land on a branch that is gone land where it was to.
  for (const other of goes ? [...(await records.list()), ...(await records.removed())] : [])
    if (other.base === branch) await records.save({ ...other, base });
  await records.delete({ name });
}

/** The step took effect if nothing is left of the files where they were kept. */
async function settleRestoring(store: Worktrees, left: Move & { type: 'restore' }): Promise<void> {
  const { git, gitSteps, records } = store;
  const { kept, worktree } = left;
  const parts = keptPartsOf(kept);
  if (await isThere(parts.files)) return dropNewBranch(store, left);
  await restoreRefs(store, left);
  await place(git, parts, worktree.path);
  await saveWithPorts(store, worktree);
  if (kept.removedAt !== undefined) await records.delete(kept);
  await gitSteps.deleteRefs(git, [pinOf(kept)]);
  await rm(keptFolderOf(kept), { recursive: true, force: true });
}

export async function restoreRefs({ git, gitSteps }: Worktrees, left: Move & { type: 'restore' }) {
  const { kept: before, worktree, newBranchAt } = left;
  const ref = `refs/heads/${worktree.branch}`;
  const detached = before.kept?.detached ?? [];
  await gitSteps.changeRefs(git, [
    ...(newBranchAt && !(await findCommit(git, ref)) ? [{ ref, to: newBranchAt, from: '' }] : []),
    ...detached.map((to) => ({ ref: detachedRef(worktree, to), to })),
  ]);
}

async function dropNewBranch(
  { git, gitSteps }: Worktrees,
  { worktree, newBranchAt }: { worktree: Worktree; newBranchAt?: string },
): Promise<void> {
  const ref = `refs/heads/${worktree.branch}`;
  if (!newBranchAt || (await findCommit(git, ref)) !== newBranchAt) return;
  if (!(await isCheckedOut(git, worktree.branch))) await gitSteps.deleteRefs(git, [ref]);
}

function saveWithPorts({ home, records }: Worktrees, worktree: Worktree): Promise<Worktree> {
  return withLock(join(home.root, 'ports'), async () =>
    records.save({ ...worktree, port: await freePortBlock(home, worktree) }),
  );
}

export async function isCheckedOut(git: Git, branch: string): Promise<boolean> {
  const facts = await git.fields(['worktree', 'list', '--porcelain', '-z']);
  return facts.includes(`branch refs/heads/${branch}`);
}
