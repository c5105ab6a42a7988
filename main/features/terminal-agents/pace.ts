import { shapeOf, tickedBetween, type Signs } from './signs';

/** How long a screen must stand still for the program to count as pausing. */
const QUIET_MS = {
  /** It has rung, asked, or taken back its sign of work. */
  told: 400,
  atPrompt: 2500,

  withoutPrompt: 30_000,
  /** A sign of work may have been left behind, and a figure that runs on alone may be a clock. */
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
  /** The figures that ticked before it had anything to do, by the word before each. */
  readonly #clocks = new Set<string>();
  #isFresh = true;
  #isTold = false;
  #movedAt = Date.now();
  #toldAt = -Infinity;
  #touchedAt = -Infinity;
  #movement = { since: 0, latest: -Infinity };

  constructor(
    private readonly read: () => Signs,
    private readonly listener: PaceListener,
  ) {
    this.#signs = read();
    this.#wait();
  }

  get isWorking(): boolean {
    return this.#timer !== undefined;
  }

  /** It has been given something to do. */
  work(): void {
    [this.#toldAt, this.#movedAt, this.#isFresh] = [-Infinity, Date.now(), false];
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
    const hasMoved = before.scrolled !== now.scrolled || shapeOf(before.text) !== shapeOf(now.text);
    const hasTurned = before.isBusy !== now.isBusy || before.isAsking !== now.isAsking;
    if (!hasMoved && !hasTurned) return this.#tick(tickedBetween(before.text, now.text));
    this.#movedAt = Date.now();
    if (this.isWorking) {
      if (this.#isFresh) this.#clocks.clear();
      return this.#wait();
    }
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

  /** A timer of its work keeps it at work. A clock that ticks in any case does not. */
  #tick(figures: string[]): void {
    const { isBusy } = this.#signs;
    if (this.#isFresh && !isBusy) for (const figure of figures) this.#clocks.add(figure);
    if (!this.isWorking || this.#isTold || figures.every((each) => this.#clocks.has(each))) return;
    if (isBusy || Date.now() - this.#movedAt < QUIET_MS.busy) this.#wait();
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
    const quietMs = this.#quietMs();
    this.#isTold = quietMs === QUIET_MS.told;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.listener.paused(this.#signs);
    }, quietMs);
  }

  #quietMs(): number {
    const { isAsking, isBusy, lacksPrompt } = this.#signs;
    if (isAsking) return QUIET_MS.told;
    if (isBusy) return QUIET_MS.busy;
    if (Date.now() - this.#toldAt < QUIET_MS.told) return QUIET_MS.told;
    return lacksPrompt ? QUIET_MS.withoutPrompt : QUIET_MS.atPrompt;
  }
}
