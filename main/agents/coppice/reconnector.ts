import { Outage } from '../../core/models';
import type { Retry } from '../../core/reply';
import { pause } from '../../core/timing';

interface Patience {
  /** Further tries. */
  limit: number;
  onRetry: (retry: Retry) => void;
  signal: AbortSignal;
}

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 60_000;

/** Keeps trying a provider that cannot be reached, ever more slowly. */
export class Reconnector {
  #hurry: AbortController | undefined;

  /** Tries at once, and quickly again from there. Returns whether anything was waiting. */
  now(): boolean {
    this.#hurry?.abort();
    return this.#hurry !== undefined;
  }

  async persist<Result>(request: () => Promise<Result>, { limit, onRetry, signal }: Patience) {
    for (let attempt = 1, delayMs = FIRST_DELAY_MS; ; attempt++) {
      try {
        return await request();
      } catch (error) {
        if (!(error instanceof Outage) || attempt > limit) throw error;
        onRetry({ attempt, of: limit === Infinity ? 0 : limit, delayMs, reason: error.words });
        const hurry = (this.#hurry = new AbortController());
        await pause(delayMs, AbortSignal.any([signal, hurry.signal]));
        this.#hurry = undefined;
        signal.throwIfAborted();
        delayMs = hurry.signal.aborted ? FIRST_DELAY_MS : Math.min(2 * delayMs, LONGEST_DELAY_MS);
      }
    }
  }
}
