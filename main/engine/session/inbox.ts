import { randomUUID } from 'node:crypto';
import { CoppiceError } from '../../core/text/phrase';
import { isGuest } from '../log/authors';
import type { Journal } from '../log/journal';
import type { Draft, SessionState } from './contract';

export interface QueuedMessage extends Draft {
  id: string;
  author: string;
  /** False for the message that starts a run, which shows as waiting only during a set-up. */
  queued: boolean;
  /** When it was sent. Logs of release 0.1.0 do not say. */
  at?: number;
}

/** Brings news that is kept elsewhere, such as a subagent's report. */
export interface NewsSource {
  /** While there is some, a run goes on. */
  hasNews(): boolean;
  /** Before each request, with the log held. Logs the news together with its having been told. */
  deliver(): Promise<void>;
}

/** Holds the ids of the queued messages. Each message is under this key and its id. */
export const QUEUE_KEY = 'coppice.queue';

const MOST_QUEUED = 50;

/** What waits for the next request: people's messages, and notes from Coppice and its plugins. */
export class Inbox {
  readonly notes: string[] = [];
  /** Set while a compaction that the user has asked for is still to come. */
  compactionFocus: string | undefined;
  #starter: QueuedMessage | undefined;
  /** The ids of the messages that were already waiting when the run was started. */
  #leftOver: string[] = [];

  /** Queued messages live in the log, so that neither a quit nor a crash loses one. */
  constructor(private readonly journal: Journal) {}

  get isEmpty(): boolean {
    return this.notes.length === 0 && this.first === undefined;
  }

  get first(): QueuedMessage | undefined {
    return this.messages[0];
  }

  get queue(): SessionState['queue'] {
    return this.queued.map(({ id, text, images, author }) => ({
      id,
      text,
      imageCount: images.length,
      ...(isGuest(author) && { author }),
    }));
  }

  /** The queued messages, as they were written. */
  get waiting(): Draft[] {
    return this.queued.map(({ text, images }) => ({ text, images }));
  }

  add(given: Omit<QueuedMessage, 'id'>): string {
    const [message, queued] = [{ ...given, id: randomUUID(), at: Date.now() }, this.queued];
    if (!message.queued) {
      this.#leftOver = queued.map(({ id }) => id);
      return (this.#starter = message).id;
    }
    if (queued.length >= MOST_QUEUED)
      throw CoppiceError.usage`${MOST_QUEUED} messages are waiting. Let the agent catch up.`;
    this.journal.set({ type: 'state', key: `${QUEUE_KEY}:${message.id}`, value: message });
    this.#save([...queued, message]);
    return message.id;
  }

  /** Moves the message that is starting a run into the queue, where it outlasts that run's failure. */
  keepStarter(): void {
    const [starter, all] = [this.#starter, this.messages];
    if (!starter) return;
    this.#starter = undefined;
    this.journal.set({ type: 'state', key: `${QUEUE_KEY}:${starter.id}`, value: starter });
    this.#save(all);
  }

  /** With `author`, only if it is theirs. */
  take(id: string, author?: string): Draft | undefined {
    const message = this.messages.find((each) => each.id === id);
    if (author !== undefined && message?.author !== author) return undefined;
    if (message === this.#starter) this.#starter = undefined;
    else if (message) this.#save(this.queued.filter((each) => each !== message));
    return message && { text: message.text, images: message.images };
  }

  takeAll(author?: string): Draft[] {
    return this.messages.flatMap(({ id }) => this.take(id, author) ?? []);
  }

  /** In the order in which they were written. */
  get messages(): QueuedMessage[] {
    const queued = this.queued;
    const earlier = queued.filter(({ id }) => this.#leftOver.includes(id)).length;
    return this.#starter ? queued.toSpliced(earlier, 0, this.#starter) : queued;
  }

  get queued(): QueuedMessage[] {
    const { state } = this.journal.projection;
    const ids = state.get(QUEUE_KEY);
    return (Array.isArray(ids) ? ids : []).flatMap(
      (id) => (state.get(`${QUEUE_KEY}:${id}`) as QueuedMessage | undefined) ?? [],
    );
  }

  #save(queued: QueuedMessage[]): void {
    this.journal.set({ type: 'state', key: QUEUE_KEY, value: queued.map(({ id }) => id) });
    // If this fails, so does the run's next write, which says why.
    this.journal.log.flush().catch(() => undefined);
  }
}
