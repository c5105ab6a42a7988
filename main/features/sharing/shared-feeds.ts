import { Emitter, type Dispose } from '../../core/emitter';

interface Feed {
  events: Emitter<unknown>;
  latest?: unknown;
  started?: Promise<Dispose>;
}

/**
 * One subscription for all guests who watch the same thing, so that fifty of them run no more git
 * than one. Only for topics whose every event is a snapshot, and the same for every caller.
 */
export class SharedFeeds {
  readonly #feeds = new Map<string, Feed>();

  async join<Event>(
    key: string,
    start: (emit: (event: Event) => void) => Promise<Dispose>,
    listener: (event: Event) => void,
  ): Promise<Dispose> {
    const feed = this.#feeds.get(key) ?? { events: new Emitter() };
    this.#feeds.set(key, feed);
    const stopListening = feed.events.on((event) => listener(event as Event));
    if (feed.latest) listener(feed.latest as Event);
    const started = (feed.started ??= start((event) => feed.events.emit((feed.latest = event))));
    const leave = () => {
      stopListening();
      if (feed.events.size > 0 || this.#feeds.get(key) !== feed) return;
      this.#feeds.delete(key);
      started.then((stop) => stop()).catch(() => undefined);
    };
    await started.catch((error: unknown) => {
      leave();
      throw error;
    });
    return leave;
  }
}
