import { createContext } from 'svelte';
import type { Backend } from '../backend/backend.svelte';
import type { Screen } from '../backend/contract';
import type { Shell } from '../backend/shell';
import type { Draft } from '../composer/draft.svelte';
import type { PaneId, ShowOptions } from './pane';
import type { Toasts } from './toasts.svelte';

/** Another machine than the one that the window's own engine runs on. */
export interface OtherMachine {
  id: string;
  name: string;
  /** The window's own engine, which holds the link. */
  local: Backend;
  isConnected(): boolean;
}

/** What any component may use, without knowing the app around it. */
export interface Services {
  backend: Backend;
  /** Where `backend` leads, if not to this machine. */
  machine?: OtherMachine;
  shell: Shell;
  toasts: Toasts;
  readonly draftOf: (sessionId: string) => Draft;
  openSettings(): void;
  openScreen(screen: Screen): void;
  /** Opens the pane if it is closed, and brings its tab to the front. */
  showPane(id: PaneId, options?: ShowOptions): void;
}

export const [useServices, provideServices] = createContext<Services>();
