import { CoppiceError } from '../../core/errors';
import { pause } from '../../core/timing';
import { tryLock } from './lock';

const RETRY_MS = 25;
const PATIENCE_MS = 5 * 60_000;

/** Runs `work` while no other caller, in any process, holds the lock that is named after `path`. */
export async function exclusively<Result>(
  path: string,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  for (let waited = 0; waited < PATIENCE_MS; waited += RETRY_MS) {
    signal?.throwIfAborted();
    const unlock = await tryLock(path);
    if (unlock) return work().finally(unlock);
    await pause(RETRY_MS, signal);
  }
  throw new CoppiceError(
    'locked',
    'Another Coppice process has held the checkpoints for 5 minutes.',
  );
}
