// What a commit of a worktree's work leaves out or takes along, and its author may not expect.
import { msg, type Words } from '../../core/text/phrase';
import type { Worktree } from '../../engine/workspace/worktree-records';
import type { Git } from '../../platform/git/git';
import { statusOf, withoutPrepared } from '../worktrees';

const MOST_NAMED = 10;

/** `git` is at the root of the worktree, whose work is not yet committed. */
export async function remarksOn(git: Git, { prepared, doubtful }: Worktree): Promise<Words[]> {
  const status = await statusOf(git.withFilters, { ignored: true });
  const work = new Set(await withoutPrepared(git, status, prepared));
  const unsure = new Set(doubtful);
  const inDoubt = status.filter(({ code, path }) => code !== '!!' && unsure.has(path));
  const [hidden, leftOut, taken] = [
    [...work].filter(({ isHidden }) => isHidden),
    inDoubt.filter((each) => !work.has(each)),
    inDoubt.filter((each) => work.has(each)),
  ].map((entries) => {
    const names = entries.slice(0, MOST_NAMED).map(({ path }) => path);
    return [...names, ...(entries.length > MOST_NAMED ? ['…'] : [])].join(', ');
  });
  return [
    hidden && msg`Left out, since git is told to overlook their edits: ${hidden}.`,
    leftOut &&
      msg`Left out, since set-up or the check writes them: ${leftOut}. Save one again to have it land.`,
    taken && msg`Taken for work, though set-up or the check also writes them: ${taken}.`,
  ].flatMap((remark) => remark || []);
}
