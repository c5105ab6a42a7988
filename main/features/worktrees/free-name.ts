import { CoppiceError, msg } from '../../core/text/phrase';
import { branchOf } from '../../engine/workspace/worktree-names';
import { isThere } from '../../platform/files/entries';
import type { Creation, Worktrees } from './worktrees';

/** The caller holds the lock. */
export async function freeName(
  store: Worktrees,
  { name: wanted, orSimilar, branch }: Omit<Creation, 'subfolder'>,
): Promise<string> {
  // Some file systems do not tell the two cases of a letter apart.
  const taken = new Set((await store.records.list()).map(({ name }) => name.toLowerCase()));
  const list = ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads/coppice'];
  const branches = await store.git.lines(list);
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${wanted}-${number}`;
    const exists =
      taken.has(name.toLowerCase()) ||
      (await isThere(store.records.fileOf(name))) ||
      (await isThere(await store.pathFor(name)));
    const rival = branch ? undefined : branches.find((each) => clash(each, branchOf(name)));
    if (!exists && !rival) return name;
    // No number helps against a branch that is named like one of the folders above.
    if (orSimilar && !branchOf(name).startsWith(`${rival}/`)) continue;
    if (!exists && rival !== branchOf(name)) {
      const problem = msg`git cannot have a branch ${branchOf(name)} beside the branch ${rival}.`;
      throw CoppiceError.failed`${problem} Choose another name, or rename that branch.`;
    }
    const remedy = msg`Choose another name, or go on with it: --branch ${branchOf(name)}.`;
    throw exists
      ? CoppiceError.failed`There is already a worktree "${name}".`
      : CoppiceError.failed`The branch ${branchOf(name)} exists. ${remedy}`;
  }
}

/** git keeps branches as files, so none can be named like a folder of another. */
function clash(one: string, other: string): boolean {
  return `${one}/`.startsWith(`${other}/`) || other.startsWith(`${one}/`);
}
