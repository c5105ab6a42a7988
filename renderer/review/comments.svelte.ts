import { SvelteMap } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { ReviewState, ThreadView } from '../backend/contract';
import type { Line } from '../changes/diff-rows';
import { groupBy } from './placement';

const NO_REVIEW = {
  inWorktree: false,
  base: null,
  canMark: false,
  reviewedAt: null,
  threads: [],
  signOffs: [],
};

/** Each session's drafts, kept here so that they outlast scrolling away and switching agents. */
const allDrafts = new Map<string, SvelteMap<string, string>>();

/** The review of one session's folder: its threads, and what the user is typing into them. */
export class Comments {
  state = $state.raw<ReviewState>();
  showsResolved = $state(false);
  /** The thread whose field takes the focus when it is next drawn. */
  wantsFocus = $state<string>();
  /** What is being typed into each thread. */
  readonly drafts: SvelteMap<string, string>;
  readonly threads = $derived((this.state?.threads ?? []).filter((each) => this.#isShown(each)));
  readonly byPath = $derived(groupBy(this.threads, ({ path }) => path));
  readonly unsent = $derived(this.threads.reduce((sum, { unsent }) => sum + unsent, 0));
  readonly resolved = $derived(this.state?.threads.filter((it) => it.resolvedBy).length ?? 0);

  constructor(
    private readonly backend: Backend,
    private readonly sessionId: string,
  ) {
    this.drafts = allDrafts.get(sessionId) ?? new SvelteMap();
    allDrafts.set(sessionId, this.drafts);
  }

  /** Returns the way to stop. */
  follow(): () => void {
    return this.backend.subscribe(
      'review',
      { sessionId: this.sessionId },
      (state) => (this.state = state),
      (problem) => (this.state = { ...NO_REVIEW, problem }),
    );
  }

  /** A second click on a line goes back to the comment that is being written there. */
  async begin(path: string, { number: line, sign, text: quote }: Line): Promise<void> {
    const removed = sign === '-';
    const begun = this.byPath
      .get(path)
      ?.find((it) => it.comments.length === 0 && it.line === line && it.removed === removed);
    const spot = { sessionId: this.sessionId, path, line, removed, quote };
    this.write(begun?.id ?? (await this.backend.call('comments/begin', spot)).threadId);
  }

  write(threadId: string): void {
    this.drafts.set(threadId, this.drafts.get(threadId) ?? '');
    this.wantsFocus = threadId;
  }

  async cancel({ id, comments }: ThreadView): Promise<void> {
    this.drafts.delete(id);
    if (comments.length === 0) await this.delete(id);
  }

  /** If saving fails, the text stays in its field. */
  async save(threadId: string): Promise<void> {
    const text = this.drafts.get(threadId) ?? '';
    await this.backend.call('comments/add', { sessionId: this.sessionId, threadId, text });
    this.drafts.delete(threadId);
  }

  async send(): Promise<'sent' | 'queued'> {
    return (await this.backend.call('comments/send', { sessionId: this.sessionId })).outcome;
  }

  delete(threadId: string, commentId?: string): Promise<void> {
    return this.backend.call('comments/delete', { sessionId: this.sessionId, threadId, commentId });
  }

  resolve(threadId: string, resolved: boolean): Promise<void> {
    return this.backend.call('comments/resolve', { sessionId: this.sessionId, threadId, resolved });
  }

  markReviewed(): Promise<void> {
    return this.backend.call('review/mark', { sessionId: this.sessionId });
  }

  #isShown({ id, comments, resolvedBy }: ThreadView): boolean {
    if (comments.length > 0 && (resolvedBy === null || this.showsResolved)) return true;
    return this.drafts.has(id);
  }
}
