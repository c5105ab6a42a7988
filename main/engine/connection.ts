import type { Dispose } from '../core/emitter';
import { CoppiceError, messageOf } from '../core/errors';
import type { Client } from './client';
import type { CommandName, TopicName } from './contract';
import { clientMessage, type ClientMessage, type EngineMessage } from './contract/wire';

// The board takes about five for each project that has worktrees.
const MOST_SUBSCRIPTIONS = 2000;
const MOST_COMMANDS_AT_ONCE = 1000;

/** A client at the far end of IPC or a socket. Its subscriptions end with it. */
export class Connection {
  readonly #subscriptions = new Map<number, { stop?: Dispose }>();
  #unanswered = 0;
  #closed = false;

  constructor(
    private readonly client: Client,
    private readonly send: (message: EngineMessage) => void,
  ) {}

  receive(raw: unknown): void {
    const { data: message } = clientMessage.safeParse(raw);
    if (!message)
      return this.#fail(null, new CoppiceError('usage', 'That is not a Coppice message.'));
    this.#handle(message).catch((error: unknown) => this.#fail(message.id, error));
  }

  close(): void {
    this.#closed = true;
    for (const id of [...this.#subscriptions.keys()]) this.#unsubscribe(id);
  }

  async #handle(message: ClientMessage): Promise<void> {
    if (this.#closed) return;
    const { id } = message;
    if (message.type === 'unsubscribe') return this.#unsubscribe(id);
    if (message.type === 'subscribe') return this.#subscribe(id, message.name, message.params);
    if (this.#unanswered >= MOST_COMMANDS_AT_ONCE) {
      throw new CoppiceError(
        'usage',
        `At most ${MOST_COMMANDS_AT_ONCE} commands may wait at once.`,
      );
    }
    this.#unanswered++;
    try {
      const value = await this.client.call(message.name as CommandName, message.params as never);
      this.#send({ type: 'result', id, value });
    } finally {
      this.#unanswered--;
    }
  }

  async #subscribe(id: number, name: string, params: unknown): Promise<void> {
    this.#unsubscribe(id);
    if (this.#subscriptions.size >= MOST_SUBSCRIPTIONS) {
      throw new CoppiceError('usage', `A client has at most ${MOST_SUBSCRIPTIONS} subscriptions.`);
    }
    const subscription: { stop?: Dispose } = {};
    const isWanted = () => this.#subscriptions.get(id) === subscription;
    this.#subscriptions.set(id, subscription);
    let sequence = 0;
    try {
      subscription.stop = await this.client.subscribe(
        name as TopicName,
        params as never,
        (event) => {
          if (isWanted()) this.#send({ type: 'event', id, sequence: sequence++, event });
        },
      );
    } catch (error) {
      if (isWanted()) this.#subscriptions.delete(id);
      throw error;
    }
    if (!isWanted()) subscription.stop();
  }

  #unsubscribe(id: number): void {
    this.#subscriptions.get(id)?.stop?.();
    this.#subscriptions.delete(id);
  }

  #fail(id: number | null, error: unknown): void {
    const code = error instanceof CoppiceError ? error.code : 'failed';
    this.#send({ type: 'error', id, code, message: messageOf(error) });
  }

  #send(message: EngineMessage): void {
    if (!this.#closed) this.send(message);
  }
}
