import type { Signs } from './signs';

/** How long a screen must stand still for the program to count as pausing. */
const QUIET_MS = {
  /** It has rung, asked, or taken back its sign of work. */
  told: 400,
  atPrompt: 2500,
  starting: 8000,
  withoutPrompt: 30_000,
  /** A sign of work may have been left behind. */
  busy: 300_000,
};
/** What is drawn so soon after a key or a new size is the answer to that. */
const ECHO_MS = 600;
/** A resting program's screen must move for this long to count as work. */
const STIR_MS = 1000;

export interface PaceListener {
  paused(signs: Signs): void;
  /** It has gone back to work by itself. */
  stirred(): void;
  rang(): void;
}

/** Tells from a program's signs when it works and when it pauses. It starts at work. */
export class Pace {
  #signs: Signs;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #hasPaused = false;
  #toldAt = -Infinity;
  #touchedAt = -Infinity;
  #movement = { since: 0, latest: -Infinity };

  constructor(
    private readonly read: () => Signs,
    private readonly listener: PaceListener,
  ) {
    this.#signs = read();
    this.work();
  }

  get isWorking(): boolean {
    return this.#timer !== undefined;
  }

  /** It has been given something to do. */
  work(): void {
    this.#toldAt = -Infinity;
    this.#wait();
  }

  /** A key has been pressed, or the size has changed. */
  touch(): void {
    this.#touchedAt = Date.now();
  }

  ring(): void {
    if (this.#isEcho) return;
    this.#toldAt = Date.now();
    this.listener.rang();
    if (this.isWorking) this.#wait();
  }

  /** Something has been drawn. */
  look(): void {
    const [before, now] = [this.#signs, (this.#signs = this.read())];
    if (before.isBusy && !now.isBusy) this.#toldAt = Date.now();
    const hasMoved = before.text !== now.text;
    const hasTurned = before.isBusy !== now.isBusy || before.isAsking !== now.isAsking;
    if (this.isWorking) return hasMoved || hasTurned ? this.#wait() : undefined;
    const isWoken = (now.isBusy && !before.isBusy) || before.isAsking !== now.isAsking;
    if (!isWoken && !(hasMoved && this.#keepsMoving())) return;
    this.work();
    this.listener.stirred();
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  get #isEcho(): boolean {
    return !this.isWorking && Date.now() - this.#touchedAt < ECHO_MS;
  }

  #keepsMoving(): boolean {
    const now = Date.now();
    if (this.#isEcho) return false;
    const goesOn =
      now - this.#movement.latest < QUIET_MS.atPrompt && this.#movement.latest > this.#touchedAt;
    this.#movement = { since: goesOn ? this.#movement.since : now, latest: now };
    return now - this.#movement.since >= STIR_MS;
  }

  #wait(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      [this.#timer, this.#hasPaused] = [undefined, true];
      this.listener.paused(this.#signs);
    }, this.#quietMs());
  }

  #quietMs(): number {
    const { isAsking, isBusy, lacksPrompt } = this.#signs;
    if (isAsking) return QUIET_MS.told;
    if (isBusy) return QUIET_MS.busy;
    if (Date.now() - this.#toldAt < QUIET_MS.told) return QUIET_MS.told;
    if (!lacksPrompt) return QUIET_MS.atPrompt;
    return this.#hasPaused ? QUIET_MS.withoutPrompt : QUIET_MS.starting;
  }
}
