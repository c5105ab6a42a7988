import { Backend } from '../backend/backend.svelte';
import type { Refusal } from '../backend/contract';
import type { Shell } from '../backend/shell';
import { Attention } from '../board/attention.svelte';
import { Board } from '../board/board.svelte';
import type { Agents } from '../board/context';
import { FigureBook } from '../board/figures.svelte';
import { draftShelf } from '../composer/draft.svelte';
import { Overview } from '../projects/overview.svelte';
import type { PaneId } from '../ui/pane';
import type { Services } from '../ui/services';
import { Stored } from '../ui/stored.svelte';
import { Toasts } from '../ui/toasts.svelte';
import { guestTransport } from './transport';

export type Tab = PaneId;

/** The state of a guest's page. It holds nothing of the owner's window, so nothing of that leaks in. */
export class Visit implements Services, Agents {
  readonly id = '';
  readonly toasts = new Toasts();
  readonly overview = new Overview();
  readonly backend: Backend;
  readonly board: Board;
  readonly figures: FigureBook;
  readonly attention: Attention;
  refusal = $state<Refusal>();
  tab = $state<Tab>('conversation');
  /** The id of the session that was chosen, or empty for the board. */
  readonly #place = new Stored('guest.place', '');
  readonly #drafts = draftShelf();
  /** The owner, or another guest, may use this browser too. */
  readonly draftOf = (sessionId: string) => this.#drafts(`${sessionId}@${this.backend.author}`);

  constructor(
    token: string,
    readonly shell: Shell,
  ) {
    const backend = new Backend(guestTransport(token, (why) => (this.refusal = why)));
    this.backend = backend;
    this.board = new Board(backend, this.overview);
    this.figures = new FigureBook(backend);
    this.attention = new Attention(shell, () => [this.sessionId ?? 'board']);
    backend.subscribe(
      'overview',
      {},
      (event) => this.overview.apply(event),
      (problem) => (this.overview.problem = problem),
    );
  }

  get hasBoard(): boolean {
    return this.backend.guest?.scope.sessionId === undefined;
  }

  /** The id of the agent on screen. */
  get sessionId(): string | undefined {
    return this.backend.guest?.scope.sessionId ?? this.overview.session(this.#place.value)?.id;
  }

  /** Asks what the invitation allows. If the line drops meanwhile, the next connection asks. */
  async greet(): Promise<void> {
    const welcome = await this.backend.call('sharing/welcome', {}).catch(() => null);
    if (welcome) this.backend.guest = welcome;
  }

  open(sessionId: string, tab: Tab = 'conversation'): void {
    [this.#place.value, this.tab] = [sessionId, tab];
  }

  review(sessionId: string): void {
    this.open(sessionId, 'changes');
  }

  showPane(id: PaneId): void {
    this.tab = id;
  }

  // A guest has no settings, and nothing on their page leads there.
  openSettings(): void {}
  openScreen(): void {}
}
