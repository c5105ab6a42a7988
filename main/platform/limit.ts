import type { LimitFunction } from 'p-limit';

/** Runs `work` in its turn. The signal ends the wait; once started, `work` must heed it itself. */
export function withLimit<Result>(
  limit: LimitFunction,
  work: () => Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const leave = () => reject(signal.reason as Error);
    signal.addEventListener('abort', leave);
    limit(() => {
      signal.removeEventListener('abort', leave);
      signal.throwIfAborted();
      return work();
    }).then(resolve, reject);
  });
}
