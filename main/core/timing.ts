/** Resolves after the delay, or as soon as the signal aborts. */
export function pause(delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const finish = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    const timer = setTimeout(finish, delayMs);
    signal?.addEventListener('abort', finish);
  });
}

/** Stops waiting for `work` once the signal has been aborted for `graceMs`. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal, graceMs = 0): Promise<T> {
  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const giveUp = () => {
      timer = setTimeout(() => reject(signal.reason as Error), graceMs);
    };
    if (signal.aborted) giveUp();
    else signal.addEventListener('abort', giveUp);
    void work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
    });
  });
}

/** Runs a job soon after it is requested: once for a burst of requests, never twice at a time. */
export class Coalescer {
  #timer: ReturnType<typeof setTimeout> | undefined;
  #running = false;
  #wanted = false;

  /** The job must handle its own failures. */
  constructor(
    private readonly delayMs: number,
    private readonly job: () => void | Promise<void>,
  ) {}

  request(): void {
    this.#wanted = true;
    if (!this.#running) this.#timer ??= setTimeout(() => void this.#run(), this.delayMs);
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#wanted = false;
  }

  async #run(): Promise<void> {
    this.cancel();
    this.#running = true;
    await this.job();
    this.#running = false;
    if (this.#wanted) this.request();
  }
}
