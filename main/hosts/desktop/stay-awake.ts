import { powerSaveBlocker } from 'electron';
import type { OverviewEvent } from '../../contract';

/** Keeps the machine from sleeping while an agent works. One that waits for a person lets it. */
export class StayAwake {
  readonly #working = new Set<string>();
  #blocker: number | undefined;

  follow(event: OverviewEvent): void {
    if (event.type === 'session_gone') this.#working.delete(event.sessionId);
    for (const { id, status } of 'sessions' in event ? event.sessions : []) {
      if (status === 'working') this.#working.add(id);
      else this.#working.delete(id);
    }
    // The screen may still turn off and lock.
    if (this.#working.size > 0) this.#blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (this.#blocker !== undefined) {
      powerSaveBlocker.stop(this.#blocker);
      this.#blocker = undefined;
    }
  }
}
