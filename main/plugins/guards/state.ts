import { createHash } from 'node:crypto';
import { isObject, type HookContext, type JsonObject, type SessionHandle } from '../../core/plugin';
import { Cycles, type Step } from './cycles';

/** What the guards know of a session since its user last spoke. */
export class Watch {
  readonly cycles = new Cycles();
  /** The signatures of the writes that the model has been asked about. */
  readonly questioned = new Set<string>();
  /** The digests of the texts that were sent for a file before it had been read. */
  readonly blind = new Set<string>();
  /** By call, what a write that is under way drops of its file. */
  readonly shrinking = new Map<string, string>();
  /** The calls of the current reply: by signature, whether the call only reads. */
  readonly seen = new Map<string, boolean>();
  /** The same calls by id. A `recheck` is refused afterwards, unless its result is new. */
  readonly open = new Map<string, { step: Step; recheck?: boolean }>();
  idleReplies = 0;
  silentReplies = 0;
  progressed = false;

  constructor(readonly signal: AbortSignal) {}

  endReply(): void {
    this.seen.clear();
    this.open.clear();
  }
}

/** Held weakly, so a session that is dropped takes its state along. */
export class Watches {
  readonly #bySession = new WeakMap<SessionHandle, Watch>();

  of({ session, signal }: HookContext): Watch {
    let watch = this.#bySession.get(session);
    // Each run has a signal of its own, and Continue is the user speaking too.
    if (watch?.signal !== signal) this.#bySession.set(session, (watch = new Watch(signal)));
    return watch;
  }

  forget({ session }: HookContext): void {
    this.#bySession.delete(session);
  }
}

/** The same for calls that differ only in the order of their keys, or in how a command is described. */
export function signatureOf(name: string, args: JsonObject): string {
  const inKeyOrder = (_key: string, value: unknown) =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const isCommand = name === 'bash' || name === 'job_start';
  const meant = isCommand ? { ...args, description: undefined } : args;
  return digestOf(JSON.stringify([name, meant], inKeyOrder));
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64');
}
