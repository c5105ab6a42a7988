import { createContext } from 'svelte';
import type { RestoredFile, RestoreTarget } from '../backend/contract';

/** What rows and panes can ask of the session on screen. */
export interface TimeTravel {
  /** Opens the preview. */
  restore(target: RestoreTarget): void;
  /** Forks the session at a message, or without one at its end. */
  fork(entryId?: string): void;
}

export const [useTimeTravel, provideTimeTravel] = createContext<TimeTravel>();

/** Whether the file cannot be taken back, whatever the user chooses. */
export function isBlocked({ outcome }: RestoredFile): boolean {
  return outcome === 'conflict' || outcome === 'replaced' || outcome === 'pruned';
}

/** The id of the log's entry that a row shows. */
export function entryOf(rowId: string): string {
  return rowId.split(':')[0] ?? '';
}
