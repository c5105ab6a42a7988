// What the user has typed, as against what came from tools, Coppice or a guest.
import type { Entry } from '../../engine/log/entries';
import { wordsIn } from '../../engine/log/message-parts';

export function isTyped(entry: Entry): boolean {
  return entry.type === 'message' && entry.author === 'owner';
}

export function typedText(entry: Entry): string {
  return entry.type === 'message' ? wordsIn([entry.message]).join('\n') : '';
}

/** The latest typed messages after the entry with that id, oldest first. */
export function typedSince(
  branch: readonly Entry[],
  id: string | undefined,
  most: number,
): Entry[] {
  const typed: Entry[] = [];
  for (let index = branch.length - 1; typed.length < most; index--) {
    const entry = branch[index];
    if (!entry || entry.id === id) break;
    if (isTyped(entry)) typed.unshift(entry);
  }
  return typed;
}
