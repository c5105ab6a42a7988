import { randomUUID } from 'node:crypto';
import type { Dispose } from '../../core/emitter';
import { parseObject } from '../../core/json';
import { CoppiceError, msg, type Words } from '../../core/text/phrase';
import type { ClientMessage, EngineAnswer, EngineMessage } from '../../engine/api/wire';
import { decoded } from '../../platform/phrases';
import type { Channel } from './channel';
import type { RelayedEvent } from './contract';
import type { LinkMessage, ResidentMessage } from './protocol';

interface Call {
  message: ClientMessage;
  resolve: (value: unknown) => void;
  reject: (error: Error) => void;
}

interface Subscription {
  message: ClientMessage;
  emit: (event: RelayedEvent) => void;
}

/**
 * A client of another machine's engine, over one channel after another. Each new one gets the
 * subscriptions and the unanswered commands again, and the other side runs no command twice.
 */
export class Relay {
  readonly #link = randomUUID();
  readonly #calls = new Map<number, Call>();
  readonly #subscriptions = new Map<number, Subscription>();
  #channel: Channel | undefined;
  #attempts = 0;
  #nextId = 0;

  constructor(private readonly address: string) {}

  /** Resolves when the channel closes. */
  async carry(channel: Channel, onWelcome: () => void): Promise<'lost' | 'stopped'> {
    let end: 'lost' | 'stopped' = 'lost';
    channel.onLine = (line) => {
      const message = parseObject(line) as EngineMessage | ResidentMessage | undefined;
      if (message?.type === 'welcome') {
        this.#resume(channel, message.resumed);
        onWelcome();
      } else if (message?.type === 'stopping') end = 'stopped';
      else if (message) this.#receive(decoded(message));
    };
    channel.establish();
    const [link, attempt, waiting] = [this.#link, ++this.#attempts, [...this.#calls.keys()]];
    channel.send({ type: 'hello', link, attempt, waiting } satisfies LinkMessage);
    await channel.closed;
    if (this.#channel === channel) this.#channel = undefined;
    return end;
  }

  call(name: string, params: unknown): Promise<unknown> {
    this.#requireChannel();
    return this.callWhenLinked(name, params);
  }

  /** While the link is down, the command waits for it. */
  callWhenLinked(name: string, params: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const message: ClientMessage = { type: 'command', id: this.#nextId++, name, params };
      this.#calls.set(message.id, { message, resolve, reject });
      this.#send(message);
    });
  }

  subscribe(name: string, params: unknown, emit: Subscription['emit']): Dispose {
    const id = this.#nextId++;
    const message: ClientMessage = { type: 'subscribe', id, name, params };
    this.#subscriptions.set(id, { message, emit });
    this.#send(message);
    return () => {
      this.#subscriptions.delete(id);
      this.#send({ type: 'unsubscribe', id });
    };
  }

  async stopEngine(): Promise<void> {
    const channel = this.#requireChannel();
    this.#send({ type: 'stop' });
    await channel.closed;
  }

  /** Fails the commands that wait. */
  abandon(why: Words): void {
    const problem = msg`${why} before an answer came. See whether it was done before you try again.`;
    for (const { reject } of this.#calls.values()) reject(new CoppiceError('failed', problem));
    this.#calls.clear();
  }

  #resume(channel: Channel, resumed: boolean): void {
    if (!resumed) this.abandon(msg`Coppice on ${this.address} restarted`);
    this.#channel = channel;
    for (const { message } of this.#subscriptions.values()) this.#send(message);
    for (const { message } of this.#calls.values()) this.#send(message);
  }

  #receive(message: EngineAnswer): void {
    if (message.id === null) return;
    const subscription = this.#subscriptions.get(message.id);
    if (message.type === 'event') return subscription?.emit({ event: message.event });
    if (message.type === 'error') subscription?.emit({ problem: message.message });
    const call = this.#calls.get(message.id);
    if (!call) return;
    this.#calls.delete(message.id);
    this.#send({ type: 'received', id: message.id });
    if (message.type === 'result') call.resolve(message.value);
    else call.reject(new CoppiceError(message.code, message.message));
  }

  #requireChannel(): Channel {
    if (this.#channel) return this.#channel;
    throw CoppiceError.failed`Not connected to ${this.address}.`;
  }

  #send(message: ClientMessage | LinkMessage): void {
    this.#channel?.send(message);
  }
}
