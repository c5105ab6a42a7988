import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { CoppiceError, msg, wordsOf } from '../../core/text/phrase';
import { labelPath } from './labels';
import { lockSession } from './log';

/**
 * Deletes a log and all that lies beside it. `beforehand` runs once nobody can write to the log,
 * and may throw to call it off.
 */
export async function removeSession(path: string, beforehand: () => void): Promise<void> {
  const id = basename(path, '.jsonl');
  const unlock = await lockSession(path, id, msg`Stop it there first.`);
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
