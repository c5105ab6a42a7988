import type { Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { pause } from '../../core/timing';
import type { ProcessOptions } from '../../core/tools';

// A child left in the background keeps the pipes open, so their end cannot be waited for.
const QUIET_MS = 100;
const MOST_WAITS = 10;
const DISCARD_PAUSE_MS = 20;
/** Far more than a pipe and a stream hold, so the rest can only be a background child's. */
const MOST_CHARACTERS_AFTER_EXIT = 4_000_000;

/** Hands a process's output to a handler, one piece at a time, decoded across chunks. */
export class OutputReader {
  readonly #closed = new AbortController();
  #handling: Promise<void> = Promise.resolve();
  #failure: { error: unknown } | undefined;
  #pieces = 0;
  #listening = true;
  /** What may still be read without waiting for the handler. */
  #readAhead = 0;

  /** `onFailure` is called if the handler throws. */
  constructor(
    private readonly streams: [name: 'stdout' | 'stderr', stream: Socket][],
    onOutput: ProcessOptions['onOutput'],
    onFailure: () => void,
  ) {
    let open = streams.length;
    for (const [name, stream] of streams) {
      stream.once('close', () => --open === 0 && this.#closed.abort());
      stream.on('error', () => stream.destroy());
      stream.setEncoding('utf8').on('data', (text: string) => {
        this.#readAhead -= text.length;
        if (this.#readAhead <= 0 || !this.#listening) stream.pause();
        // Slowly, so that a flood in the background costs us next to nothing.
        if (!this.#listening)
          return void setTimeout(() => stream.resume(), DISCARD_PAUSE_MS).unref();
        this.#pieces++;
        this.#handling = this.#handling
          .then(() => onOutput(text, name))
          .catch((error: unknown) => {
            this.#failure ??= { error };
            this.#listening = false;
            onFailure();
          })
          .then(() => void stream.resume());
      });
    }
  }

  /** Waits for what a process wrote before it exited. Throws what the handler threw. */
  async drain(): Promise<void> {
    // The waits are few, so they must not depend on how fast the handler is.
    this.#readAhead = MOST_CHARACTERS_AFTER_EXIT;
    for (const [, stream] of this.streams) stream.resume();
    for (let waits = 0; waits < MOST_WAITS && !this.#closed.signal.aborted; waits++) {
      const seen = this.#pieces;
      await pause(QUIET_MS, this.#closed.signal);
      // After a stall, timers run before what is waiting in a pipe is read.
      await setImmediate();
      if (seen === this.#pieces) break;
    }
    this.stop();
    await this.#handling;
    if (this.#failure) throw this.#failure.error;
  }

  /** Closing the pipes would kill a background child at its next write, so they are read on. */
  stop(): void {
    this.#listening = false;
    for (const [, stream] of this.streams) stream.unref();
  }
}
