// Release 0.1.0 archived a worktree as a commit of its files, and a folder of the ignored ones.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { folderNameOf } from '../../engine/workspace/worktree-names';
import type { Holding, Records, Worktree } from '../../engine/workspace/worktree-records';
import { copyOver, filesIn, liesBehindLink } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { changesBetween, gitPath } from '../../platform/git/history';
import { listOf, onDisk } from '../../platform/git/paths';

export const oldArchiveRef = ({ name }: Worktree) => `refs/coppice/archives/${folderNameOf(name)}`;

export const oldArchiveFolder = (records: Records, { name }: Worktree) =>
  join(records.folder, `${folderNameOf(name)}.archive`);

export async function oldArchiveHoldings(main: Git, commit: string, folder: string) {
  const changes = [...(await changesBetween(main, `${commit}^`, commit))];
  return [
    ...changes.map(([what, { isNew }]): Holding => ({ kind: isNew ? 'untracked' : 'edit', what })),
    ...(await filesIn(folder)).map((what): Holding => ({ kind: 'ignored', what })),
  ];
}

/** `git` is in a fresh checkout of the commit's parent. */
export async function unpackOldArchive(git: Git, commit: string, folder: string): Promise<void> {
  const changes = [...(await changesBetween(git, 'HEAD', commit))];
  for (const [path, { blob }] of changes)
    if (!blob) await rm(onDisk(git.cwd, path), { force: true, recursive: true });
  // The files went in without the repository's own filters and sparse rules, and so they come out.
  const index = await gitPath(git, 'archived-index');
  const raw = git.inert.with({ GIT_INDEX_FILE: index });
  const whole = ['-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false'];
  await raw.run([...whole, 'read-tree', commit]);
  const input = listOf(changes.flatMap(([path, { blob }]) => (blob ? [path] : [])));
  await raw.run([...whole, 'checkout-index', '--force', '-z', '--stdin'], { input });
  await rm(index);
  for (const path of await filesIn(folder))
    if (!(await liesBehindLink(git.cwd, path)))
      await copyOver(join(folder, path), join(git.cwd, path));
}
