import { CoppiceError } from '../../core/errors';
import { pause } from '../../core/timing';
import { tryLock } from './lock';

const RETRY_MS = 15;
const PATIENCE_MS = 60_000;

/** Changes a file while nobody else does, in this process or another. Its folder must exist. */
export async function inTurn<Result>(file: string, change: () => Promise<Result>): Promise<Result> {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(RETRY_MS)) {
    const unlock = await tryLock(file);
    if (unlock) return change().finally(unlock);
  }
  throw new CoppiceError('locked', `Another process is changing ${file}. Try again.`);
}
