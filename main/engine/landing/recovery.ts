import { join } from 'node:path';
import { isLocked } from '../../files/lock';
import type { Git } from '../../git/git';
import { advance } from '../../landing/advance';
import { isAncestor } from '../../landing/history';
import { isUnderWay, type Landing } from '../../landing/journal';
import type { Grove } from '../worktrees/groves';
import { Ledger } from './ledger';
import { removeScratch } from './scratch';

/** A process holds this lock for as long as the landing is under way. */
export const lockOf = ({ journal }: Ledger, { id }: Landing) => join(journal.folder, id);

/** The landings whose process has died. */
export async function orphansIn(ledger: Ledger): Promise<Landing[]> {
  const unowned = new Set<string>();
  for (const landing of (await ledger.journal.read()).filter(isUnderWay))
    if (!(await isLocked(lockOf(ledger, landing)))) unowned.add(landing.id);
  if (unowned.size === 0) return [];
  // One may have ended just before its lock was tried.
  return (await ledger.journal.read()).filter((each) => unowned.has(each.id) && isUnderWay(each));
}

/** Settles what a crash left. The caller holds the queue. */
export async function recover(grove: Grove): Promise<void> {
  const ledger = grove.part(Ledger);
  const orphans = await orphansIn(ledger);
  if (orphans.length > 0) await removeScratch(grove.worktrees);
  for (const landing of orphans) {
    const done = landing.action === 'revert' ? 'reverted' : 'landed';
    const hasLanded = await finish(grove.worktrees.store.git, landing);
    await ledger.save({ ...landing, state: hasLanded ? done : 'interrupted' });
  }
}

/** A result that had passed its check may be half way into the user's checkout. */
async function finish(git: Git, { step, base, before, commit }: Landing): Promise<boolean> {
  if (step !== 'advancing' || !before || !commit) return false;
  if (await isAncestor(git, commit, `refs/heads/${base}`)) return true;
  return advance(git, { base, before, commit }).catch(() => false);
}
