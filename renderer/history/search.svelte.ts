import type { Backend } from '../backend/backend.svelte';
import type { FoundSession, SearchEvent, TopicParams } from '../backend/contract';

const TYPING_MS = 80;

/** The results of the latest search, as they come in. */
export class Search {
  sessions = $state.raw<FoundSession[]>([]);
  isRunning = $state(true);
  hasMore = $state(false);
  problems = $state.raw<string[]>([]);
  /** The results are those of an earlier search. They stay until there are others to show. */
  isStale = $state(false);

  constructor(private readonly backend: Backend) {}

  /** Returns the way to stop. */
  run(params: TopicParams<'history/search'>): () => void {
    let stop: (() => void) | undefined;
    const take = (event: SearchEvent) => {
      this.#apply(event);
      // A subscription that stayed would search again when a lost connection comes back.
      if (event.type === 'end') stop?.();
    };
    const fail = (problem: string) => take({ type: 'end', hasMore: false, problems: [problem] });
    const start = () => (stop = this.backend.subscribe('history/search', params, take, fail));
    const timer = setTimeout(start, params.words ? TYPING_MS : 0);
    this.isRunning = this.isStale = true;
    return () => {
      clearTimeout(timer);
      stop?.();
    };
  }

  #apply(event: SearchEvent): void {
    if (event.type === 'snapshot') return void (this.isStale = true);
    if (this.isStale) [this.sessions, this.problems, this.isStale] = [[], [], false];
    if (event.type === 'found') this.sessions = [...this.sessions, event.session];
    else [this.isRunning, this.hasMore, this.problems] = [false, event.hasMore, event.problems];
  }
}
