// A clean filter may store less than a file holds, such as a notebook without its outputs. git
// takes such a file for unchanged, and overwrites it.
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { msg } from '../../core/text/phrase';
import { copyOver, infoOf, namesIn } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import { changesBetween, checkedOutStart } from '../../platform/git/history';
import { listOf, onDisk } from '../../platform/git/paths';
import { KEPT_MS } from '../worktrees';
import { checkoutOf, type Move } from './advance';

const LOSSLESS = /^(unspecified|unset|lfs|git-crypt.*)$/;

/** Copies each such file into `folder` if the move will replace it, and says so. */
export async function keepUnstored(git: Git, { base, before, commit }: Move, folder: string) {
  const checkout = await checkoutOf(git, base);
  if (!checkout) return undefined;
  const changes = await changesBetween(git, before, commit);
  const input = listOf([...changes].flatMap(([path, { isNew }]) => (isNew ? [] : [path])));
  const attributes = await checkout.run(['check-attr', '-z', '--stdin', 'filter'], { input });
  const all = join(folder, 'replaced');
  const copies = join(all, String(Date.now()));
  let isAnyKept = false;
  for (const [, path = '', filter = ''] of attributes.matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)) {
    if (LOSSLESS.test(filter) || !(await infoOf(checkout.cwd, path))?.isFile()) continue;
    const bytes = await readFile(onDisk(checkout.cwd, path));
    const blob = changes.get(path)?.was ?? '';
    const stored = await checkedOutStart(checkout, blob, path, bytes.length);
    if (stored.equals(bytes)) continue;
    await copyOver(join(checkout.cwd, path), join(copies, path));
    isAnyKept = true;
  }
  for (const name of await namesIn(all))
    if (Number(name) < Date.now() - KEPT_MS)
      await rm(join(all, name), { recursive: true, force: true });
  if (!isAnyKept) return undefined;
  return msg`Files that held more than git's filter stores were replaced. Copies are in ${copies}.`;
}
