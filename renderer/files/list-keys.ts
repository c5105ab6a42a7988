// What the tree and the search's results share. Their styles are in FilesSide.svelte.
import type { VirtualizerHandle } from 'virtua/svelte';

export const ROW_HEIGHT = 24;

/** The index that a key moves to, or `undefined` for another key. */
export function steppedIndex(
  { key }: KeyboardEvent,
  index: number,
  length: number,
  list: VirtualizerHandle | undefined,
) {
  const page = Math.max(1, Math.floor((list?.getViewportSize() ?? 0) / ROW_HEIGHT) - 1);
  const steps: Partial<Record<string, number>> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: page,
    PageUp: -page,
    End: length,
    Home: -length,
  };
  const step = steps[key];
  return step && Math.max(0, Math.min(length - 1, index + step));
}
