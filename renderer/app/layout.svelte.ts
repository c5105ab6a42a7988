import { Media, narrow } from '../ui/media.svelte';
import type { PaneId, PaneView, ShowOptions } from '../ui/pane';
import { Stored } from '../ui/stored.svelte';
import type { PaneRow } from './panes';

const medium = new Media('width < 1300px');

const clamp = (value: number, least: number, most: number) =>
  Math.min(most, Math.max(least, value));

class PaneState implements PaneView {
  readonly isOpen: Stored<boolean>;
  /** The pane's share of the room that it divides with the panes after it. */
  readonly share: Stored<number>;
  wantsFocus = $state(false);

  constructor(
    id: string,
    startsOpen: boolean,
    private readonly isInView: () => boolean,
  ) {
    this.isOpen = new Stored(`layout.${id}`, startsOpen);
    this.share = new Stored(`layout.${id}Share`, 0.58);
  }

  get isVisible(): boolean {
    return this.isInView();
  }
}

/** Which panes are shown, and how large. */
export class Layout {
  readonly sidebarWidth = new Stored('layout.sidebarWidth', 248);
  readonly panes: Record<PaneId, PaneState>;
  readonly #sidebarIsOpen = new Stored('layout.sidebar', true);
  readonly #shareOfThree = new Stored('layout.shareOfThree', 0.4);
  readonly #shareOfTwo = new Stored('layout.shareOfTwo', 0.52);
  #tab = $state<PaneId>('conversation');
  #drawerIsOpen = $state(false);
  #isCleared = $state(false);
  // The next session clears the layout before the last one lets go. As state, this would
  // show that one's teardown its earlier value.
  #clearings = 0;

  constructor(rows: Pick<PaneRow, 'id' | 'startsOpen'>[]) {
    const states = rows.map(({ id, startsOpen = false }) => [
      id,
      new PaneState(id, startsOpen, () => this.shows(id) && !this.#drawerIsOpen),
    ]);
    this.panes = Object.fromEntries(states) as Record<PaneId, PaneState>;
  }

  /** Whether the panes are tabs, and the sidebar is a drawer. */
  get tabbed(): boolean {
    return narrow.matches;
  }

  /** Whether the side panes lie above each other, in one column. */
  get stacked(): boolean {
    return medium.matches;
  }

  get showsSidebar(): boolean {
    return this.tabbed ? this.#drawerIsOpen : this.#sidebarIsOpen.value;
  }

  /** The conversation's share of the width, which is smaller beside several columns. */
  conversationShare(sidePanes: number): Stored<number> {
    return sidePanes > 1 && !this.stacked ? this.#shareOfThree : this.#shareOfTwo;
  }

  /** Leaves the conversation alone, until a pane is asked for. Returns the way to end that. */
  clear(): () => void {
    const own = ++this.#clearings;
    this.#isCleared = true;
    return () => {
      if (own === this.#clearings) this.#isCleared = false;
    };
  }

  shows(id: PaneId): boolean {
    if (this.#isCleared) return id === 'conversation';
    if (this.tabbed) return id === this.#tab;
    return id === 'conversation' || this.panes[id].isOpen.value;
  }

  show(id: PaneId, { focus = true }: ShowOptions = {}): void {
    if (id !== 'conversation' && !(id in this.panes)) return;
    [this.#tab, this.#drawerIsOpen] = [id, false];
    if (id !== 'conversation') this.#isCleared = false;
    if (id !== 'conversation' && !this.tabbed) this.panes[id].isOpen.value = true;
    if (focus) for (const [each, pane] of Object.entries(this.panes)) pane.wantsFocus = each === id;
  }

  toggle(id: PaneId): void {
    if (!this.shows(id)) this.show(id);
    else if (this.tabbed) this.show('conversation');
    else this.panes[id].isOpen.value = false;
  }

  toggleSidebar(): void {
    if (this.tabbed) this.#drawerIsOpen = !this.#drawerIsOpen;
    else this.#sidebarIsOpen.value = !this.#sidebarIsOpen.value;
  }

  resizeSidebar(width: number): void {
    this.sidebarWidth.value = clamp(Math.round(width), 180, 420);
  }

  resize(share: Stored<number>, value: number): void {
    share.value = clamp(value, 0.2, 0.8);
  }
}
