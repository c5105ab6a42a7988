import { replacePhrases } from '../../language/encoding';
import { t, translate } from '../locale';
import type * as Contract from './contract';
import type { Transport } from './transports';

interface Subscription {
  name: Contract.TopicName;
  params: unknown;
  listener: (event: never) => void;
  onError: (problem: string) => void;
  nextSequence: number;
}

interface Call {
  resolve: (value: never) => void;
  reject: (error: Error) => void;
}

/** One engine, over whichever transport leads to it. Subscriptions outlive a lost connection. */
export class Backend {
  status = $state<'connecting' | 'open' | 'lost' | 'refused'>('connecting');
  /** Set on a guest's page. */
  guest = $state.raw<Contract.Welcome>();
  readonly #calls = new Map<number, Call>();
  readonly #subscriptions = new Map<number, Subscription>();
  readonly #send: (message: Contract.ClientMessage) => void;
  /** Not reactive, so that an effect that makes a call does not come to depend on it. */
  #isOpen = false;
  #nextId = 0;

  /** `pointless` are commands that are not to be offered, though the engine would run them. */
  constructor(
    transport: Transport,
    private readonly pointless: readonly string[] = [],
  ) {
    this.#send = transport({
      opened: () => {
        this.#isOpen = true;
        this.status = 'open';
        for (const id of [...this.#subscriptions.keys()]) this.#renew(id);
      },
      received: (message) => this.#receive(translated(message)),
      closed: (why) => {
        this.#isOpen = false;
        this.status = why;
        for (const { reject } of this.#calls.values()) reject(new Error(t.connection.broke));
        this.#calls.clear();
      },
    });
  }

  /** What the log calls the user of this page. */
  get author(): string {
    return this.guest?.author ?? 'owner';
  }

  /** For leaving out what would be refused. It is the engine that refuses. */
  may(name: Contract.CommandName | Contract.TopicName): boolean {
    return this.guest?.allowed.includes(name) ?? !this.pointless.includes(name);
  }

  call<Name extends Contract.CommandName>(
    name: Name,
    params: Contract.CommandParams<Name>,
  ): Promise<Contract.CommandOutput<Name>> {
    if (!this.#isOpen) return Promise.reject(new Error(t.connection.notConnected));
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      this.#calls.set(id, { resolve, reject });
      // IPC cannot clone the proxies that `$state` makes.
      this.#send({ type: 'command', id, name, params: $state.snapshot<unknown>(params) });
    });
  }

  /** The listener gets a snapshot first, and again after any gap. Returns the way to stop. */
  subscribe<Name extends Contract.TopicName>(
    name: Name,
    params: Contract.TopicParams<Name>,
    listener: (event: Contract.TopicEvent<Name>) => void,
    onError: (problem: string) => void,
  ): () => void {
    const subscription = { name, params, listener, onError, nextSequence: 0 };
    this.#open(subscription);
    return () => {
      for (const [id, each] of this.#subscriptions) if (each === subscription) this.#close(id);
    };
  }

  #open(subscription: Subscription): void {
    const { name, params } = subscription;
    const id = this.#nextId++;
    subscription.nextSequence = 0;
    this.#subscriptions.set(id, subscription);
    if (this.#isOpen) this.#send({ type: 'subscribe', id, name, params });
  }

  #close(id: number): void {
    this.#subscriptions.delete(id);
    if (this.#isOpen) this.#send({ type: 'unsubscribe', id });
  }

  /** Under a new id, so that events still on their way are not taken for the new snapshot's. */
  #renew(id: number): void {
    const subscription = this.#subscriptions.get(id);
    this.#close(id);
    if (subscription) this.#open(subscription);
  }

  #receive(message: Contract.EngineMessage): void {
    if (message.id === null) return;
    const call = this.#calls.get(message.id);
    const subscription = this.#subscriptions.get(message.id);
    this.#calls.delete(message.id);
    if (message.type === 'result') call?.resolve(message.value as never);
    else if (message.type === 'error') {
      call?.reject(new Error(message.message));
      subscription?.onError(message.message);
    } else if (subscription) {
      const inOrder = message.sequence === subscription.nextSequence++;
      if (inOrder) subscription.listener(message.event as never);
      else this.#renew(message.id);
    }
  }
}

function translated(message: Contract.EngineMessage): Contract.EngineMessage {
  if (!translate) return message;
  return replacePhrases(message, message.phrases, translate) as Contract.EngineMessage;
}
