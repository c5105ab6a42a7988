import type { Backend } from '../backend/backend.svelte';
import type { PageSize, PageState } from '../backend/contract';

/** A page that an engine keeps: drawn by the desktop, or seen through its pictures. */
export class EnginePage {
  state = $state.raw<PageState>();

  constructor(
    readonly backend: Backend,
    readonly at: { sessionId: string; hostId?: string },
  ) {}

  /** Returns the way to stop. */
  follow(onProblem: (problem: string) => void): () => void {
    return this.backend.subscribe(
      'preview/page',
      this.at,
      (state) => (this.state = state),
      onProblem,
    );
  }

  open(url: string, isChosen: boolean): Promise<void> {
    return this.backend.call('preview/open', { ...this.at, url, isChosen });
  }

  go(to: 'back' | 'forward' | 'reload'): Promise<void> {
    return this.backend.call('preview/go', { ...this.at, to });
  }

  resize(size: PageSize | null): Promise<void> {
    return this.backend.call('preview/resize', { ...this.at, size });
  }
}
