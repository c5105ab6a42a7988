import type { Dispose } from '../../core/emitter';
import { CoppiceError, wordsOf } from '../../core/text/phrase';
import { encoded } from '../../platform/phrases';
import { clientMessage, type ClientMessage, type EngineAnswer, type EngineMessage } from './wire';

/** A client of any contract: it checks the names and parameters that it is given. */
interface Carried {
  call(name: string, params: unknown): Promise<unknown>;
  subscribe(name: string, params: unknown, listener: (event: unknown) => void): Promise<Dispose>;
}

export interface Limits {
  subscriptions: number;
  /** The commands that wait for their answer. */
  commands: number;
  /** Of messages. */
  rate?: { burst: number; perSecond: number };
}

interface Line {
  limits?: Limits;
  /** Whether the far end has fallen behind. `catchUp` is to be called when it no longer is. */
  isCongested?: () => boolean;
  /** The far end goes on sending, though it is being refused. */
  onFlood?: () => void;
}

interface Subscription {
  id: number;
  name: string;
  params: unknown;
  sequence: number;
  /** Absent while it is held back. */
  run?: { stop?: Dispose };
}

// The board takes about five subscriptions for each project that has worktrees.
const OWNERS_LIMITS: Limits = { subscriptions: 2000, commands: 1000 };
const MOST_REFUSED_IN_A_FLOOD = 1000;

/** A client at the far end of IPC or a socket. Its subscriptions end with it. */
export class Connection {
  readonly #subscriptions = new Map<number, Subscription>();
  /** The subscriptions whose events the far end could not keep up with, longest waiting first. */
  readonly #heldBack = new Set<Subscription>();
  readonly #limits: Limits;
  #unanswered = 0;
  #closed = false;
  #allowance = { left: Infinity, at: performance.now(), refused: 0 };

  constructor(
    private readonly client: Carried,
    private readonly send: (message: EngineMessage) => void,
    private readonly line: Line = {},
  ) {
    this.#limits = line.limits ?? OWNERS_LIMITS;
  }

  receive(raw: unknown): void {
    if (this.#closed) return;
    const { data: message } = clientMessage.safeParse(raw);
    // Giving a subscription up only ever saves work.
    const isRelief = message?.type === 'unsubscribe' && this.#subscriptions.has(message.id);
    const refusal = isRelief ? undefined : this.#overRate();
    if (refusal) return this.#fail(message?.id ?? null, refusal);
    if (!message) return this.#fail(null, CoppiceError.usage`That is not a Coppice message.`);
    this.#handle(message).catch((error: unknown) => this.#fail(message.id, error));
  }

  /** Starts again what was held back. Each begins with a snapshot, which makes up for the gap. */
  catchUp(): void {
    for (const subscription of [...this.#heldBack]) {
      this.#heldBack.delete(subscription);
      this.#start(subscription).catch((error: unknown) => this.#fail(subscription.id, error));
    }
  }

  close(): void {
    this.#closed = true;
    for (const id of [...this.#subscriptions.keys()]) this.#unsubscribe(id);
  }

  async #handle(message: ClientMessage): Promise<void> {
    const { id } = message;
    if (message.type === 'unsubscribe') return this.#unsubscribe(id);
    if (message.type === 'subscribe') return this.#subscribe(id, message.name, message.params);
    const { commands } = this.#limits;
    if (this.#unanswered >= commands)
      throw CoppiceError.usage`At most ${commands} commands may wait at once.`;
    this.#unanswered++;
    try {
      const value = await this.client.call(message.name, message.params);
      this.#send({ type: 'result', id, value });
    } finally {
      this.#unanswered--;
    }
  }

  async #subscribe(id: number, name: string, params: unknown): Promise<void> {
    this.#unsubscribe(id);
    const { subscriptions } = this.#limits;
    if (this.#subscriptions.size >= subscriptions)
      throw CoppiceError.usage`A client has at most ${subscriptions} subscriptions.`;
    const subscription = { id, name, params, sequence: 0 };
    this.#subscriptions.set(id, subscription);
    await this.#start(subscription);
  }

  async #start(subscription: Subscription): Promise<void> {
    const { id, name, params } = subscription;
    const run: Subscription['run'] = (subscription.run = {});
    const isWanted = () => subscription.run === run;
    const pass = (event: unknown) => {
      if (!isWanted()) return;
      if (!this.line.isCongested?.())
        return this.#send({ type: 'event', id, sequence: subscription.sequence++, event });
      halt(subscription);
      this.#heldBack.add(subscription);
    };
    try {
      run.stop = await this.client.subscribe(name, params, pass);
    } catch (error) {
      if (isWanted()) this.#subscriptions.delete(id);
      throw error;
    }
    if (!isWanted()) run.stop();
  }

  #unsubscribe(id: number): void {
    const subscription = this.#subscriptions.get(id);
    if (!subscription) return;
    halt(subscription);
    this.#heldBack.delete(subscription);
    this.#subscriptions.delete(id);
  }

  #overRate(): CoppiceError | undefined {
    const { rate } = this.#limits;
    if (!rate) return undefined;
    const [{ left, at, refused }, now] = [this.#allowance, performance.now()];
    const earned = Math.min(rate.burst, left + ((now - at) / 1000) * rate.perSecond);
    if (earned >= 1) {
      this.#allowance = { left: earned - 1, at: now, refused: earned < rate.burst ? refused : 0 };
      return undefined;
    }
    this.#allowance = { left: earned, at: now, refused: refused + 1 };
    if (refused >= MOST_REFUSED_IN_A_FLOOD) {
      this.close();
      this.line.onFlood?.();
    }
    return CoppiceError.usage`Slow down: at most ${rate.perSecond} requests a second.`;
  }

  #fail(id: number | null, error: unknown): void {
    const code = error instanceof CoppiceError ? error.code : 'failed';
    this.#send({ type: 'error', id, code, message: wordsOf(error) });
  }

  #send(answer: EngineAnswer): void {
    if (!this.#closed) this.send(encoded(answer));
  }
}

function halt(subscription: Subscription): void {
  const { run } = subscription;
  subscription.run = undefined;
  run?.stop?.();
}
