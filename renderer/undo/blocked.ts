import type { RestoredFile } from '../backend/contract';

/** Whether the file cannot be taken back, whatever the user chooses. */
export function isBlocked({ outcome }: RestoredFile): boolean {
  return outcome === 'conflict' || outcome === 'replaced' || outcome === 'pruned';
}
