import { createContext } from 'svelte';
import type { RestoreTarget } from '../backend/contract';

/** What rows and panes can ask of the session on screen. */
export interface TimeTravel {
  /** Opens the preview. */
  restore(target: RestoreTarget): void;
  /** At a message, or without one at the end. */
  fork(entryId?: string): void;
}

export const [useTimeTravel, provideTimeTravel] = createContext<TimeTravel>();
