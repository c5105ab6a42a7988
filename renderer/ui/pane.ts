// What any code may know of the panes. Their table is app/panes.ts.
import type { FocusWish } from './keyboard';

export type PaneId = 'conversation' | 'changes' | 'preview' | 'files' | 'problems' | 'terminal';

export interface ShowOptions {
  /** False leaves the keyboard where it is, for a pane that the user has not asked for. */
  focus?: boolean;
}

/** How a pane stands in the window. Both values are reactive. */
export interface PaneView extends FocusWish {
  /**
   * A pane lives on behind another tab or a maximised pane. This is false there, under the
   * sidebar's drawer, and while a tab or a divider is being dragged.
   */
  readonly isVisible: boolean;
}
