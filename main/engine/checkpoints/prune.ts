import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreMissing, namesIn } from '../../platform/files/entries';
import { tryLock } from '../../platform/files/lock';
import { pruneRepositories } from './repositories';
import type { Store } from './store';

export const KEPT_DAYS = 30;

const DAY_MS = 86_400_000;
const PRUNE_EVERY_MS = 7 * DAY_MS;

/** At most once a week, drops what no checkpoint of the last 30 days needs. */
export async function pruneIfDue(store: Store, signal: AbortSignal): Promise<void> {
  const { folder } = store;
  const days = await namesIn(join(folder, 'kept'));
  const expired = days.filter((day) => Date.now() - Date.parse(day) > (KEPT_DAYS + 1) * DAY_MS);
  const stamp = join(folder, 'pruned');
  const prunedAt = (await stat(stamp).catch(ignoreMissing))?.mtimeMs ?? 0;
  const unlock =
    expired.length > 0 && Date.now() - prunedAt > PRUNE_EVERY_MS && (await tryLock(stamp));
  if (!unlock) return;
  try {
    await dropIdleIndexes(store);
    const recent = days.filter((day) => !expired.includes(day));
    const ids = await store.present(await store.keptIds(recent));
    const refs = [...ids].sort().map((id) => `${id} refs/kept/${id}\n`);
    await store.replace(join(folder, 'packed-refs'), refs.join(''));
    // The grace covers what other processes store while this runs.
    const gc = ['-c', 'gc.packRefs=false', 'gc', '--quiet', '--force', '--prune=1.day.ago'];
    await store.bytes(gc, { signal });
    for (const day of expired) await rm(join(folder, 'kept', day), { force: true });
    await store.large.dropIdle();
    await pruneRepositories(store, Date.now() - KEPT_DAYS * DAY_MS);
    await writeFile(stamp, '');
  } finally {
    await unlock();
  }
}

/** The latest snapshot of a workspace that is no longer used would otherwise be kept for good. */
async function dropIdleIndexes({ folder, gitFolder }: Store): Promise<void> {
  for (const name of await readdir(join(folder, 'worktrees'))) {
    const path = join(folder, 'worktrees', name);
    const idle = Date.now() - (await stat(path)).mtimeMs > KEPT_DAYS * DAY_MS;
    if (idle && path !== gitFolder) await rm(path, { recursive: true, force: true });
  }
}
