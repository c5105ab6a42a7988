// A set-up that runs over restored work, such as `cp .env.example .env`, must not have the last word.
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { msg, type Words } from '../../core/text/phrase';
import { DEPENDENCIES } from '../../engine/checkpoints/rebuilt';
import { keptFolderOf, type Holding, type Worktree } from '../../engine/workspace/worktree-records';
import {
  copyOver,
  digestOf,
  filesIn,
  inBatches,
  isThere,
  liesBehindLink,
} from '../../platform/files/entries';
import { renamePatiently } from '../../platform/files/rename';
import { emptyTrash, moveToTrash } from './trash';

const copiesOf = (worktree: Worktree) => `${keptFolderOf(worktree)}.work`;
const partialOf = (worktree: Worktree) => `${keptFolderOf(worktree)}.partial`;
const displacedOf = (worktree: Worktree) => `${keptFolderOf(worktree)}.displaced`;

/** `root` holds the files that are about to become the worktree's. */
export async function copyWorkAside(worktree: Worktree, root: string, holdings: Holding[]) {
  const partial = partialOf(worktree);
  await dropCopies(worktree);
  await rm(partial, { recursive: true, force: true });
  await mkdir(partial, { recursive: true });
  for (const { what } of holdings.filter(({ kind }) => kind !== 'commit' && kind !== 'unknown')) {
    // Half of an installation is no work.
    if (worktree.unclaimed?.script === 'setup' && DEPENDENCIES.test(what)) continue;
    const paths = (await filesIn(root, what)).filter((path) => !/(^|\/)\.git(\/|$)/.test(path));
    await inBatches(paths, (path) => copyOver(join(root, path), join(partial, path)));
  }
  await renamePatiently(partial, copiesOf(worktree));
}

/** Returns warnings. What it replaces is kept, since it may be an edit and not set-up's. */
export async function putWorkBack(worktree: Worktree): Promise<Words[]> {
  const [copies, displaced] = [copiesOf(worktree), displacedOf(worktree)];
  if (worktree.state !== 'preparing' || !(await isThere(copies))) return [];
  const changed: string[] = [];
  await inBatches(await filesIn(copies), async (path) => {
    const [copy, file] = [join(copies, path), join(worktree.path, path)];
    const now = await digestOf(file);
    if (now === (await digestOf(copy))) return;
    changed.push(path);
    const isBlocked =
      (await liesBehindLink(worktree.path, path)) || (!now && (await isThere(file)));
    if (isBlocked) return copyOver(copy, join(displaced, path));
    if (now) await copyOver(file, join(displaced, path));
    await copyOver(copy, file);
  });
  if (changed.length === 0) return [];
  const names = changed.sort().slice(0, 5).join(', ');
  return [
    msg`Set-up changed restored work, which has been put back: ${names}. The other versions are in ${displaced}.`,
  ];
}

/** The copies count only until the set-up has ended. */
export async function dropCopies(worktree: Worktree): Promise<void> {
  if (!(await isThere(copiesOf(worktree)))) return;
  await moveToTrash(copiesOf(worktree));
  await emptyTrash(dirname(copiesOf(worktree)));
}

/** Deletes all that is kept of a worktree. */
export async function deleteKept(worktree: Worktree): Promise<void> {
  for (const folderOf of [keptFolderOf, copiesOf, partialOf, displacedOf])
    await moveToTrash(folderOf(worktree));
  await emptyTrash(dirname(keptFolderOf(worktree)));
}
