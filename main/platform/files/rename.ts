// Windows refuses to rename what a program has open, or a folder with such a file in it. Virus
// scanners and indexers open every new file for a moment, and a closed program lets go late.
import { constants, copyFile, rename } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { codeOf } from './entries';

interface Patience {
  patienceMs?: number;
  /** Runs before each attempt, and may throw to call it off. */
  confirm?: () => Promise<void>;
}

const HELD = /^(EPERM|EBUSY|EACCES)$/;
const PATIENCE_MS = 10_000;
const LONGEST_PAUSE_MS = 200;

/** Like `rename`, but on Windows it waits for other programs to let go. */
export function renamePatiently(
  from: string | Buffer,
  to: string | Buffer,
  patience?: Patience,
): Promise<void> {
  return patiently(() => rename(from, to), patience);
}

/** Like `copyFile` to a new file, with the same patience. */
export function copyPatiently(from: string, to: string, patience?: Patience): Promise<void> {
  return patiently(() => copyFile(from, to, constants.COPYFILE_EXCL), patience);
}

async function patiently(
  attempt: () => Promise<void>,
  { patienceMs = PATIENCE_MS, confirm }: Patience = {},
): Promise<void> {
  const deadline = performance.now() + patienceMs;
  for (let pauseMs = 10; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    await confirm?.();
    try {
      return await attempt();
    } catch (error) {
      const isHeld = process.platform === 'win32' && HELD.test(codeOf(error) ?? '');
      if (!isHeld || performance.now() >= deadline) throw error;
    }
    await delay(pauseMs);
  }
}
