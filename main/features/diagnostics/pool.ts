import { Emitter } from '../../core/emitter';
import { untilAborted } from '../../core/timing';

export const MOST_RUNNING = 6;
export const IDLE_MS = 10 * 60_000;

/** The right to run one process. It is in use from the start. */
export interface Slot {
  use(): void;
  release(): void;
  /** Once the process has gone. */
  leave(): void;
}

/** Bounds the servers of all workspaces, and ends those that nobody uses. */
export class Pool {
  /** The ways to end those that are not in use, the longest unused first. */
  readonly #idle = new Map<() => void, ReturnType<typeof setTimeout>>();
  readonly #changed = new Emitter();
  #running = 0;

  /** `end` must lead to the slot's `leave`. */
  async admit(end: () => void, signal: AbortSignal): Promise<Slot> {
    while (this.#running >= MOST_RUNNING) {
      let stop = () => {};
      const change = new Promise<void>((resolve) => (stop = this.#changed.on(resolve)));
      const [oldest] = this.#idle.keys();
      if (oldest) this.#end(oldest);
      await untilAborted(change, signal).finally(stop);
    }
    this.#running++;
    return {
      use: () => this.#unlist(end),
      release: () => {
        this.#unlist(end);
        this.#idle.set(end, setTimeout(() => this.#end(end), IDLE_MS).unref());
        this.#changed.emit();
      },
      leave: () => {
        this.#unlist(end);
        this.#running--;
        this.#changed.emit();
      },
    };
  }

  #end(end: () => void): void {
    this.#unlist(end);
    end();
  }

  #unlist(end: () => void): void {
    clearTimeout(this.#idle.get(end));
    this.#idle.delete(end);
  }
}
