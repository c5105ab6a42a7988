import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { CoppiceError } from '../../core/errors';
import { msg, wordsOf } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import { tryLock } from '../../platform/files/lock';
import { labelPath } from './labels';

// Whoever only checks whether the session is in use, or logs a setting, has the lock for a moment.
const LOCK_RETRIES_MS = [20, 50, 100, 200, 0];

/**
 * Deletes a log and all that lies beside it. `beforehand` runs once nobody can write to the log,
 * and may throw to call it off.
 */
export async function removeSession(path: string, beforehand: () => void): Promise<void> {
  const id = basename(path, '.jsonl');
  const unlock = await lock(path, id);
  try {
    beforehand();
    // As long as the log is there, a deletion that was cut short can be made again.
    const label = labelPath(path);
    for (const each of [join(dirname(path), id), path, label, `${label}.lock`, `${path}.lock`]) {
      await rm(each, { recursive: true, force: true, maxRetries: 3 }).catch((error: unknown) => {
        throw CoppiceError.storage`Cannot delete ${each} (${wordsOf(error)}).`;
      });
    }
  } finally {
    await unlock();
  }
}

async function lock(path: string, id: string) {
  for (const delayMs of LOCK_RETRIES_MS) {
    const unlock = await tryLock(path);
    if (unlock) return unlock;
    await pause(delayMs);
  }
  const problem = msg`Session ${id.slice(0, 8)} is running in another Coppice process.`;
  throw CoppiceError.locked`${problem} Stop it there first.`;
}
