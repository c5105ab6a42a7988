import { Emitter } from '../core/emitter';
import { messageOf } from '../core/errors';
import type { Parts } from './runtime';
import { SpareHelpers } from './spare-helpers';

/** Whether the sandbox works on this machine. It is tried once for all workspaces. */
export class Availability {
  readonly changed = new Emitter();
  /** Set once it is known to work. */
  parts: Parts | undefined;
  /** Set once it is known not to: why, and the remedy. */
  problem: string | undefined;
  readonly spareHelpers = new SpareHelpers();
  #trial: Promise<void> | undefined;

  settle(attempt: () => Promise<Parts>): Promise<void> {
    return (this.#trial ??= attempt()
      .then(
        (parts) => void ([this.parts, this.problem] = [parts, undefined]),
        (error: unknown) => void (this.problem = messageOf(error)),
      )
      .then(() => this.changed.emit()));
  }

  /** The user may have installed what was missing. */
  forgetFailure(): void {
    if (this.problem) this.#trial = undefined;
  }
}
