import { SvelteSet } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { ReviewState, ThreadView } from '../backend/contract';
import type { Line } from '../changes/diff-rows';

import type { Services } from '../ui/services';
import { Typed } from '../ui/typed.svelte';
import { groupBy } from './placement';

const NO_REVIEW = {
  inWorktree: false,
  base: null,
  canMark: false,
  reviewedAt: null,
  threads: [],
  signOffs: [],
};

type Spot = Pick<ThreadView, 'path' | 'line' | 'removed' | 'quote'>;

/** A comment that is being written. Its spot can bring back a thread that has gone meanwhile. */
interface Unadded extends Spot {
  text: string;
}

/** A longer line is known by its number alone. */
const LONGEST_KEPT_QUOTE = 10_000;

/** The review of one session's folder: its threads, and what the user is typing into them. */
export class Comments {
  state = $state.raw<ReviewState>();
  showsResolved = $state(false);
  /** The thread whose field takes the focus when it is next drawn. */
  wantsFocus = $state<string>();
  /** By the id of the thread. */
  readonly #drafts: Typed<Record<string, Unadded>>;
  /** The threads whose field is open, though it may be empty. */
  readonly #opened = new SvelteSet<string>();
  /** Stand-ins for the threads that a restart or a deletion has taken from under their drafts. */
  readonly #lost = $derived.by((): ThreadView[] =>
    Object.entries(this.#drafts.value)
      .filter(([id]) => this.state?.threads.every((thread) => thread.id !== id))
      .map(([id, { path, line, removed, quote }]) => ({
        id,
        path,
        line,
        removed,
        quote,
        outdated: false,
        comments: [],
        resolvedBy: null,
        unsent: 0,
      })),
  );
  readonly threads = $derived([
    ...(this.state?.threads ?? []).filter((each) => this.#isShown(each)),
    ...this.#lost,
  ]);
  readonly byPath = $derived(groupBy(this.threads, ({ path }) => path));
  readonly unsent = $derived(this.threads.reduce((sum, { unsent }) => sum + unsent, 0));
  readonly resolved = $derived(this.state?.threads.filter((it) => it.resolvedBy).length ?? 0);

  constructor(
    private readonly backend: Backend,
    private readonly sessionId: string,
  ) {
    this.#drafts = new Typed(`comments:${sessionId}@${backend.author}`, {});
  }

  /** Returns the way to stop. */
  follow(): () => void {
    return this.backend.subscribe(
      'review',
      { sessionId: this.sessionId },
      (state) => {
        this.state = state;
        // Saving tries again, and says why if it cannot.
        for (const thread of this.#lost) this.#beginAgain(thread).catch(() => undefined);
      },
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
    this.#opened.add(threadId);
    this.wantsFocus = threadId;
  }

  /** What is in a thread's field, or `undefined` if that is not open. */
  typedIn(threadId: string): string | undefined {
    return this.#drafts.value[threadId]?.text ?? (this.#opened.has(threadId) ? '' : undefined);
  }

  type({ id, path, line, removed, quote }: ThreadView, text: string): void {
    this.#opened.add(id);
    if (text === '') return this.#forget(id);
    const draft = { text, path, line, removed, quote: quote.slice(0, LONGEST_KEPT_QUOTE) };
    this.#drafts.value = { ...this.#drafts.value, [id]: draft };
  }

  async cancel({ id, comments }: ThreadView): Promise<void> {
    const isLost = this.#lost.some((thread) => thread.id === id);
    this.#close(id);
    if (comments.length === 0 && !isLost) await this.delete(id);
  }

  /** If saving fails, the text stays in its field. */
  async save(threadId: string): Promise<void> {
    const text = this.typedIn(threadId) ?? '';
    const lost = this.#lost.find(({ id }) => id === threadId);
    if (lost) await this.#beginAgain(lost);
    await this.backend.call('comments/add', { sessionId: this.sessionId, threadId, text });
    this.#close(threadId);
  }

  async send({ draftOf }: Pick<Services, 'draftOf'>): Promise<void> {
    const { sessionId } = this;
    const { text } = await this.backend.call('comments/send', { sessionId });
    // A stop may have put this very message in the composer.
    if (text) draftOf(sessionId).withdraw({ text, images: [] });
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
    return this.typedIn(id) !== undefined;
  }

  async #beginAgain({ id: threadId, path, line, removed, quote }: ThreadView): Promise<void> {
    const { sessionId } = this;
    await this.backend.call('comments/begin', { sessionId, threadId, path, line, removed, quote });
  }

  #close(threadId: string): void {
    this.#opened.delete(threadId);
    this.#forget(threadId);
  }

  #forget(threadId: string): void {
    const others = Object.entries(this.#drafts.value).filter(([id]) => id !== threadId);
    this.#drafts.value = Object.fromEntries(others);
  }
}
