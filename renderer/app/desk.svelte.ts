import type { Backend } from '../backend/backend.svelte';
import type { Shell } from '../backend/shell';
import { Attention } from '../board/attention.svelte';
import { Machines } from '../remote/machines.svelte';
import { Stored } from '../ui/stored.svelte';
import { Toasts } from '../ui/toasts.svelte';
import { App, type Shared } from './app.svelte';
import type { Layout } from './layout.svelte';

/** What the window has once, however many machines it shows. Each machine has an `App`. */
export class Desk implements Shared {
  readonly toasts = new Toasts();
  readonly onBoard = new Stored('onBoard', false);
  /** The id of the machine that was last turned to. The local machine's is empty. */
  readonly chosen = new Stored('machine', '');
  readonly attention: Attention;
  readonly local: App;
  readonly machines: Machines<App>;
  readonly apps: App[];
  /** The `App` whose session, or whose lack of one, fills the window. */
  readonly current: App;
  hasFocus = $state(document.hasFocus());

  constructor(
    backend: Backend,
    readonly shell: Shell,
    readonly layout: Layout,
  ) {
    this.attention = new Attention(shell, () => this.inView);
    this.local = new App(this, backend);
    this.machines = new Machines(backend, (...machine) => new App(this, ...machine));
    this.apps = $derived([this.local, ...this.machines.apps]);
    this.current = $derived(this.#pick());
    layout.scene = () => this.current;
    shell.onOpen((id) => this.apps.find((app) => app.navigator.overview.session(id))?.open(id));
  }

  /** The ids of the sessions that the user is looking at, or `board`. */
  get inView(): string[] {
    const { navigator, seats } = this.current;
    if (!this.hasFocus) return [];
    if (navigator.showsBoard) return ['board'];
    return seats.all
      .filter(({ seat }) => seat === seats.activeSeat || this.layout.isInFront(seat))
      .map(({ session }) => session.id);
  }

  /** The sessions of all machines, in the sidebar's order. */
  get listed(): { app: App; sessionId: string }[] {
    return this.apps.flatMap((app) =>
      app.navigator.allListed.map(({ id }) => ({ app, sessionId: id })),
    );
  }

  get waiting(): { app: App; sessionId: string }[] {
    return this.apps.flatMap((app) =>
      app.board.waiting.map(({ session }) => ({ app, sessionId: session.id })),
    );
  }

  /** The current `App`, unless its machine is still being connected to, or has no project. */
  get withProject(): App | undefined {
    return [this.current, ...this.apps].find(({ navigator }) => navigator.project);
  }

  /** The `App` that keys and menus are meant for. */
  get acting(): App {
    return this.withProject ?? this.local;
  }

  #pick(): App {
    const chosen = this.apps.find(({ id }) => id === this.chosen.value) ?? this.local;
    const isAwaited = !chosen.navigator.overview.projects && !this.onBoard.value;
    if (chosen.navigator.project || isAwaited) return chosen;
    return this.apps.find(({ navigator }) => navigator.project) ?? chosen;
  }
}
