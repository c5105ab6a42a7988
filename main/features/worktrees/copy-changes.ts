import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreMissing } from '../../core/errors';
import { copyOver, infoOf } from '../../platform/files/entries';
import { liesBehindLink } from '../../platform/files/tree';
import type { Git } from '../../platform/git/git';
import { onDisk } from '../../platform/git/paths';
import { statusOf } from './work';

/** Gives a fresh checkout another's uncommitted changes: as bytes, so that no filter or sparse rule has a say. */
export async function copyChanges(checkout: Git, root: string): Promise<void> {
  const paths = (await statusOf(checkout.withFilters)).map(({ path }) => path);
  const files: string[] = [];
  for (const path of paths) {
    const info = (await liesBehindLink(checkout.cwd, path))
      ? undefined
      : await infoOf(checkout.cwd, path);
    if (info && !info.isDirectory()) files.push(path);
    const isSubmodule = info?.isDirectory() && (await infoOf(root, path))?.isDirectory();
    if (!isSubmodule && !(await liesBehindLink(root, path)))
      await rm(onDisk(root, path), { recursive: true, force: true }).catch(ignoreMissing);
  }
  for (const path of files) await copyOver(join(checkout.cwd, path), join(root, path));
}
