import { createContext } from 'svelte';
import type { Backend } from '../backend/backend.svelte';
import type { Screen } from '../backend/contract';
import type { Shell } from '../backend/shell';
import type { Toasts } from './toasts.svelte';

/** What any component may use, without knowing the app around it. */
export interface Services {
  backend: Backend;
  shell: Shell;
  toasts: Toasts;
  openSettings(): void;
  openScreen(screen: Screen): void;
}

export const [useServices, provideServices] = createContext<Services>();
