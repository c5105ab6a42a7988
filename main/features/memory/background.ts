import pLimit from 'p-limit';
import { parseObject, type JsonObject } from '../../core/json';
import type { SideAnswer } from '../../core/side-request';
import { untilAborted } from '../../core/timing';
import type { Session } from '../../engine/session/session';

export type Ask = (system: string, text: string) => Promise<SideAnswer>;

const LONGEST_REQUEST_MS = 120_000;
const LONGEST_ANSWER = 8000;

/** A session's side requests about memory, one after the other. No turn waits for them. */
export class Background {
  readonly #inTurn = pLimit(1);
  #stopper = new AbortController();

  constructor(private readonly session: Session) {}

  /** A failure is dropped: the notes are only left as they were. */
  add(job: (ask: Ask, stopped: AbortSignal) => Promise<unknown>): void {
    const stopped = this.#stopper.signal;
    const ask: Ask = (system, text) => {
      stopped.throwIfAborted();
      // Node may collect an `AbortSignal.timeout` that only `AbortSignal.any` holds.
      const overdue = new AbortController();
      const timer = setTimeout(() => overdue.abort(), LONGEST_REQUEST_MS);
      const signal = AbortSignal.any([stopped, overdue.signal]);
      const request = { purpose: 'memory', system, text, longestAnswer: LONGEST_ANSWER, signal };
      return this.session.handle.ask(request).finally(() => clearTimeout(timer));
    };
    this.#inTurn(() => job(ask, stopped)).catch(() => undefined);
  }

  /** Breaks off all that has been added so far. */
  stop(): Promise<unknown> {
    this.#stopper.abort();
    this.#stopper = new AbortController();
    return this.#inTurn(() => {});
  }

  async finish(deadline: AbortSignal): Promise<void> {
    const finished = this.#inTurn(() => {});
    await untilAborted(finished, deadline).catch(() => this.stop());
  }
}

/** Models wrap their JSON in fences, remarks and thoughts. An answer that was cut off has none. */
export function objectIn({ text, isComplete }: SideAnswer): JsonObject | undefined {
  const said = text.replace(/^[^]*<\/think>/, '');
  return isComplete
    ? parseObject(said.slice(said.indexOf('{'), said.lastIndexOf('}') + 1))
    : undefined;
}
