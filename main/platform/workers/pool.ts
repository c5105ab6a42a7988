// The one pool of threads, for work that would hold up the engine's own.
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import pLimit from 'p-limit';
import type { Piscina } from 'piscina';
import type { InWorker } from '../../core/plugin-host';
import { withLimit } from '../limit';

/** Two at least, so that one job that runs away does not hold up all others. */
const THREADS = Math.min(4, Math.max(2, availableParallelism() - 1));
const IDLE_MS = 10_000;
const OWN_FOLDER = new URL('.', import.meta.url).href;
const IS_BUNDLED = import.meta.url.endsWith('.cjs');

// Jobs wait here and not in the pool, so that a time limit does not count the wait.
const slots = pLimit(THREADS);
let pool: Promise<Piscina> | undefined;

export const inWorker: InWorker = (module, input, { signal, timeoutMs } = {}) => {
  const run = async () => {
    // Node takes in a thread's answers for as long as they come, and nothing else runs meanwhile.
    await setImmediate();
    const threads = await (pool ??= startPool());
    const limit = timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs);
    const ending = AbortSignal.any([signal, limit].filter((each) => each !== undefined));
    const path = pathOf(module);
    const [filename, task] = /\.[cm]?ts$/.test(path)
      ? [pathOf(new URL('./typescript-worker.ts', import.meta.url)), { path, input }]
      : [path, input];
    // An abort ends the thread, whatever it is doing.
    return threads.run(task, { filename, signal: ending }).catch((error: unknown) => {
      throw ending.aborted ? ending.reason : error;
    }) as Promise<never>;
  };
  return signal ? withLimit(slots, run, signal) : slots(run);
};

async function startPool(): Promise<Piscina> {
  const { Piscina } = await import('piscina');
  // The engine's environment holds keys. A thread that waits in `Atomics` could not run timers.
  const thread = { env: {}, execArgv: [], atomics: 'disabled' as const, recordTiming: false };
  return new Piscina({ ...thread, minThreads: 0, maxThreads: THREADS, idleTimeout: IDLE_MS });
}

/** The build puts each `*-worker.ts` beside the chunks that name it. */
function pathOf({ href }: URL): string {
  const isBuilt = IS_BUNDLED && href.startsWith(OWN_FOLDER);
  return fileURLToPath(isBuilt ? href.replace(/\.ts$/, '.cjs') : href);
}
