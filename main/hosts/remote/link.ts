import type { Engine } from '../../compose';
import type { EngineMessage } from '../../contract';
import { parseObject } from '../../core/json';
import { Connection } from '../../engine/api/connection';
import type { Channel } from '../../features/remote/channel';
import { linkMessage, type LinkMessage } from '../../features/remote/protocol';

type Hello = Extract<LinkMessage, { type: 'hello' }>;

/**
 * Another machine's use of this engine. Subscriptions end with each channel. Commands do not: their
 * answers are kept until they have arrived, so that one that is sent again is not run again.
 */
export class Link {
  readonly #commands: Connection;
  /** `null` while the command runs. */
  readonly #answers = new Map<number, EngineMessage | null>();
  #channel: Channel | undefined;
  #attempt = 0;

  constructor(
    private readonly engine: Engine,
    private readonly onStop: () => void,
  ) {
    this.#commands = new Connection(engine.connectHost(), (answer) => {
      if (answer.id !== null && this.#answers.has(answer.id)) this.#answers.set(answer.id, answer);
      this.#channel?.send(answer);
    });
  }

  get isConnected(): boolean {
    return this.#channel !== undefined;
  }

  takeUp(channel: Channel, { attempt, waiting }: Hello): void {
    // A hello that was held up on its way knows nothing of the commands since.
    if (attempt <= this.#attempt) return channel.close();
    const resumed = this.#attempt > 0;
    // The other side may have given up on a channel that still seems alive from here.
    this.#channel?.close();
    [this.#channel, this.#attempt] = [channel, attempt];
    const wanted = new Set(waiting);
    for (const id of this.#answers.keys()) if (!wanted.has(id)) this.#answers.delete(id);

    const topics = new Connection(this.engine.connectHost(), (message) => channel.send(message), {
      isCongested: () => channel.isCongested,
    });
    channel.onDrain = () => topics.catchUp();
    channel.onLine = (line) => this.#receive(parseObject(line), topics);
    void channel.closed.then(() => {
      topics.close();
      if (this.#channel === channel) this.#channel = undefined;
    });
    channel.send({ type: 'welcome', resumed });
  }

  #receive(message: Record<string, unknown> | undefined, topics: Connection): void {
    if (message?.type === 'command' && typeof message.id === 'number') {
      const answer = this.#answers.get(message.id);
      if (answer) this.#channel?.send(answer);
      if (answer !== undefined) return;
      this.#answers.set(message.id, null);
      return this.#commands.receive(message);
    }
    const { data: own } = linkMessage.safeParse(message);
    if (own?.type === 'received') this.#answers.delete(own.id);
    else if (own?.type === 'stop') this.onStop();
    else topics.receive(message);
  }
}
