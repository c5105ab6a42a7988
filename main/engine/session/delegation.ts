// Subagents may work on after their parent's turn has ended. The parent's log says so, and a lock
// tells another process whether they still do.
import { tryLock, type Unlock } from '../../platform/files/lock';
import { Journal } from '../log/journal';
import type { Ending } from '../log/listing';

const DELEGATING_KEY = 'coppice.delegating';

export function wasLeftDelegating({ lastEnd, state }: Ending): boolean {
  return lastEnd?.cause === 'done' && state.get(DELEGATING_KEY) === true;
}

export function delegationLock(logPath: string): string {
  return `${logPath}.delegating`;
}

export class Delegation {
  #lock: Promise<Unlock | undefined> | undefined;
  #isClosing = false;

  constructor(private readonly journal: Journal) {}

  /** To be told whenever it may have changed. */
  follow(isDelegating: boolean): void {
    if (isDelegating === (this.#lock !== undefined) || this.#isClosing) return;
    const { path } = this.journal.log;
    if (isDelegating)
      this.#lock = path
        ? tryLock(delegationLock(path)).catch(() => undefined)
        : Promise.resolve(undefined);
    else {
      void this.#release();
      this.note();
    }
  }

  /** Right before a turn's end, so that a listing finds it among the last lines. */
  note(): void {
    const value = this.#lock !== undefined;
    if (value || this.journal.projection.state.get(DELEGATING_KEY) === true)
      this.journal.set({ type: 'state', key: DELEGATING_KEY, value });
  }

  /** The subagents that are stopped from here on have not finished. */
  close(): Promise<void> {
    this.#isClosing = true;
    return this.#release();
  }

  async #release(): Promise<void> {
    const lock = this.#lock;
    this.#lock = undefined;
    await (
      await lock
    )?.();
  }
}
