import { Emitter } from '../../core/emitter';
import { msg, PhrasedError, wordsOf, type Words } from '../../core/text/phrase';
import type { Environment } from '../config/home';
import { succeeds } from '../files/entries';
import type { MakeEnclosure } from './enclosure';
import { findPrograms } from './linux/programs';
import { NeedsSetUp, setUpWindowsSandbox, windowsEnclosures } from './windows';

/** Whether the sandbox works on this machine. It is tried once for all workspaces. */
export class Availability {
  readonly changed = new Emitter();
  /** Set once it is known to work. */
  makeEnclosure: MakeEnclosure | undefined;
  /** Set once it is known not to: why, and the remedy. */
  problem: Words | undefined;
  /** `setUp` would mend the problem. */
  canSetUp = false;
  #trial: Promise<void> | undefined;
  #hasPrograms: Promise<boolean> | undefined;

  /** Only running something shows whether the system allows it, which is what `attempt` does. */
  settle(environment: Environment, attempt: (make: MakeEnclosure) => Promise<void>): Promise<void> {
    const trial = async () => {
      try {
        const make = await enclosuresFor(environment, process.platform);
        await attempt(make);
        [this.makeEnclosure, this.problem, this.canSetUp] = [make, undefined, false];
      } catch (error) {
        [this.problem, this.canSetUp] = [wordsOf(error), error instanceof NeedsSetUp];
      }
      this.changed.emit();
    };
    return (this.#trial ??= trial());
  }

  /** Whether Linux has what the trial needs, which takes far less time to find out. */
  hasPrograms(environment: Environment): Promise<boolean> {
    return (this.#hasPrograms ??= succeeds(findPrograms(environment)));
  }

  async setUp(): Promise<void> {
    if (!this.canSetUp) return;
    try {
      await setUpWindowsSandbox();
      this.forgetFailure();
    } catch (error) {
      this.problem = msg`The set-up failed: ${wordsOf(error)}`;
      this.changed.emit();
    }
  }

  /** The user may have installed what was missing. */
  forgetFailure(): void {
    if (this.problem) this.#trial = undefined;
  }
}

/** Throws why there can be no sandbox here, with the remedy. */
export async function enclosuresFor(
  environment: Environment,
  platform: NodeJS.Platform,
): Promise<MakeEnclosure> {
  if (platform === 'linux') return (await import('./linux/enclosure')).linuxEnclosures(environment);
  if (platform === 'darwin') return (await import('./macos')).macEnclosure;
  if (platform === 'win32') return windowsEnclosures();
  throw new PhrasedError(msg`There is a sandbox only on Linux, macOS and Windows.`);
}
