// The protocol has no way to ask whether a server has said all that it has to say. This tells from
// what it still owes, the work that it reports, and how long it has been quiet.
import { Emitter } from '../../core/emitter';
import { pause } from '../../core/timing';
import type { ServerSpec } from './catalogue';

/** After its last word on a change, the reports on other files may still be on their way. */
const QUIET_MS = 200;
/** For a server that has shown that it says nothing where it finds nothing. */
const TERSE_SILENCE_MS = 1000;
/** Stands among the paths for the run of a compiler. */
const COMPILER = '';

export class Progress {
  readonly #heard = new Emitter();
  readonly #work = new Set<string>();
  readonly #owed = new Set<string>();
  readonly #givenUp = new Set<string>();
  #isLoading: boolean;
  #lastAt = -Infinity;
  #isTerse = false;

  constructor(private readonly spec: ServerSpec) {
    this.#isLoading = spec.checksOnSave !== undefined;
    if (spec.checksOnSave) this.#owed.add(COMPILER);
  }

  get isWorking(): boolean {
    return this.#isLoading || this.#work.size > 0;
  }

  /** Whether its report on the file has never come. */
  isSilentOn(path: string): boolean {
    return this.#givenUp.has(path);
  }

  /** It has been told of a change, and owes a report on `path`, if one is given. */
  told(path?: string): void {
    if (path !== undefined) this.#owed.add(path);
    if (path !== undefined) this.#givenUp.delete(path);
    this.#stir();
  }

  saved(): void {
    if (this.spec.checksOnSave) this.told(COMPILER);
  }

  forget(path: string): void {
    this.#owed.delete(path);
    this.#givenUp.delete(path);
  }

  reported(path: string): void {
    // So it was slow, not terse.
    if (this.#givenUp.has(path)) this.#isTerse = false;
    this.forget(path);
    this.#stir();
  }

  onWork(token: string, kind: unknown): void {
    if (kind === 'end') this.#work.delete(token);
    else if (kind !== 'begin') return;
    else this.#work.add(token);
    if (kind === 'begin' && this.spec.checksOnSave?.test(token)) this.reported(COMPILER);
    else this.#stir();
  }

  onLoading(isLoading: boolean): void {
    this.#isLoading = isLoading;
    this.#stir();
  }

  /** For work whose end was never reported. */
  abandonWork(): void {
    this.#work.clear();
    this.onLoading(false);
  }

  async untilLoaded(signal: AbortSignal): Promise<void> {
    while (this.#isLoading) await this.#next(signal);
  }

  /** Returns whether there was work to wait for. */
  async untilCalm(signal: AbortSignal): Promise<boolean> {
    let hasWorked = false;
    for (;;) {
      const silenceMs = this.#isTerse ? TERSE_SILENCE_MS : this.spec.waitSeconds * 1000;
      const leftMs =
        this.#lastAt + (this.#owed.size > 0 ? silenceMs : QUIET_MS) - performance.now();
      if (!this.isWorking && leftMs <= 0) break;
      hasWorked ||= this.isWorking;
      await this.#next(signal, this.isWorking ? undefined : leftMs);
    }
    for (const path of this.#owed) this.#givenUp.add(path);
    this.#isTerse ||= this.#owed.size > 0;
    this.#owed.clear();
    return hasWorked;
  }

  #stir(): void {
    this.#lastAt = performance.now();
    this.#heard.emit();
  }

  async #next(signal: AbortSignal, atMostMs = 60_000): Promise<void> {
    const heard = new AbortController();
    const stop = this.#heard.on(() => heard.abort());
    await pause(atMostMs, AbortSignal.any([signal, heard.signal]));
    stop();
    signal.throwIfAborted();
  }
}
