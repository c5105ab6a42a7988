import { join } from 'node:path';
import { isLocked } from '../../platform/files/lock';
import { isAncestor } from '../../platform/git/history';
import type { Worktrees } from '../worktrees';
import { advance } from './advance';
import type { LandingHistory } from './history';
import { isUnderWay, type Landing } from './journal';
import { followSubmodules } from './submodules';

/** A process holds this lock for as long as the landing is under way. */
export const lockOf = ({ journal }: LandingHistory, { id }: Landing) => join(journal.folder, id);

/** The landings whose process has died. */
export async function orphansIn(landings: LandingHistory): Promise<Landing[]> {
  const unowned = new Set<string>();
  for (const landing of (await landings.journal.read()).filter(isUnderWay))
    if (!(await isLocked(lockOf(landings, landing)))) unowned.add(landing.id);
  if (unowned.size === 0) return [];
  // A landing may have ended just before its lock was tried.
  return (await landings.journal.read()).filter((each) => unowned.has(each.id) && isUnderWay(each));
}

/** Settles what a crash left. The caller holds the queue. */
export async function recover(landings: LandingHistory): Promise<void> {
  const { repository } = landings;
  const orphans = await orphansIn(landings);
  await repository.worktrees.store.recover();
  for (const landing of orphans) {
    const done = landing.action === 'revert' ? 'reverted' : 'landed';
    const hasLanded = await finish(repository.worktrees.store, landing);
    await landings.save({ ...landing, state: hasLanded ? done : 'interrupted' });
  }
}

/** A result that had passed its check has reached the user's checkout whole, or not at all. */
async function finish(store: Worktrees, { step, base, before, commit }: Landing): Promise<boolean> {
  if (step !== 'advancing' || !before || !commit) return false;
  const { git, gitSteps } = store;
  const move = { base, before, commit };
  const hasLanded =
    (await isAncestor(git, commit, `refs/heads/${base}`)) ||
    (await advance(git, gitSteps, move).catch(() => false));
  if (hasLanded) await followSubmodules(git, gitSteps, move);
  return hasLanded;
}
