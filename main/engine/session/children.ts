import { Emitter, type Dispose } from '../../core/emitter';
import type { Session } from './session';

/** The child sessions of one session that are in memory. */
export class Children {
  readonly changed = new Emitter();
  readonly #followed = new Map<Session, Dispose>();
  #holds = 0;

  get all(): Session[] {
    return [...this.#followed.keys()];
  }

  get isAtWork(): boolean {
    return this.#holds > 0 || this.all.some((child) => child.isRunning);
  }

  add(child: Session): void {
    this.#followed.set(
      child,
      child.changed.on(() => this.changed.emit()),
    );
  }

  delete(child: Session): void {
    this.#followed.get(child)?.();
    this.#followed.delete(child);
    this.changed.emit();
  }

  /** Counts as work, for the time between a child's runs in which news is on its way. */
  keepWaiting(): Dispose {
    let isHeld = true;
    this.#holds++;
    return () => {
      if (isHeld) this.#holds--;
      isHeld = false;
      this.changed.emit();
    };
  }
}
