import { Media, narrow } from '../ui/media.svelte';
import { Stored } from '../ui/stored.svelte';

export type Pane = 'conversation' | 'changes' | 'terminal';

const medium = new Media('width < 1300px');

const clamp = (value: number, least: number, most: number) =>
  Math.min(most, Math.max(least, value));

/** Which panes are shown, and how large. */
export class Layout {
  readonly sidebarWidth = new Stored('layout.sidebarWidth', 248);
  /** The changes' share of what they divide with the terminal. */
  readonly changesShare = new Stored('layout.changesShare', 0.58);
  terminalWantsFocus = $state(false);
  readonly #open = {
    sidebar: new Stored('layout.sidebar', true),
    changes: new Stored('layout.changes', true),
    terminal: new Stored('layout.terminal', true),
  };
  readonly #shareOfThree = new Stored('layout.shareOfThree', 0.4);
  readonly #shareOfTwo = new Stored('layout.shareOfTwo', 0.52);
  #tab = $state<Pane>('conversation');
  #drawerOpen = $state(false);

  /** The panes are tabs, and the sidebar is a drawer. */
  get tabbed(): boolean {
    return narrow.matches;
  }

  /** The terminal lies under the changes. */
  get stacked(): boolean {
    return medium.matches;
  }

  /** The conversation's share of the width, which depends on how many columns there are. */
  get conversationShare(): Stored<number> {
    const threeColumns = !this.stacked && this.shows('changes') && this.shows('terminal');
    return threeColumns ? this.#shareOfThree : this.#shareOfTwo;
  }

  shows(part: Pane | 'sidebar'): boolean {
    if (this.tabbed) return part === 'sidebar' ? this.#drawerOpen : part === this.#tab;
    return part === 'conversation' || this.#open[part].value;
  }

  show(pane: Pane): void {
    [this.#tab, this.#drawerOpen] = [pane, false];
    if (pane !== 'conversation' && !this.tabbed) this.#open[pane].value = true;
    this.terminalWantsFocus = pane === 'terminal';
  }

  toggle(part: 'sidebar' | 'changes' | 'terminal'): void {
    if (part === 'sidebar' && this.tabbed) this.#drawerOpen = !this.#drawerOpen;
    else if (part !== 'sidebar' && !this.shows(part)) this.show(part);
    else if (this.tabbed) this.show('conversation');
    else this.#open[part].value = !this.#open[part].value;
  }

  resizeSidebar(width: number): void {
    this.sidebarWidth.value = clamp(Math.round(width), 180, 420);
  }

  resize(share: 'conversationShare' | 'changesShare', value: number): void {
    this[share].value = clamp(value, 0.2, 0.8);
  }
}
