// A long session must not fill the memory. An entry that neither the model nor the window's first
// page needs is reduced to an outline, and read from the file again when it is wanted.
import { textBlock, type Content, type Message } from '../../core/messages';
import { cleared, isClearable } from './compaction-records';
import type { Entry } from './entries';
import { typedIn } from './message-parts';

/** More than a page of the conversation. */
const LATEST_ENTRIES = 400;
const LONGEST_WORDS = 300;
const NOTHING: never[] = [];

export function hasOutline({ type }: Entry): boolean {
  return type === 'message' || type === 'epoch' || type === 'compaction';
}

/** `isOutline` tells the entries that have been reduced already. */
export function entriesInUse(branch: readonly Entry[], isOutline: (entry: Entry) => boolean) {
  const inUse = new Set(branch.slice(-LATEST_ENTRIES));
  const epoch = branch.findLast(({ type }) => type === 'epoch');
  if (epoch) inUse.add(epoch);
  // How many more messages the model sees, and how many of those with their results.
  let [seen, uncleared] = [Infinity, Infinity];
  for (let index = branch.length - 1; index >= 0 && seen > 0; index--) {
    const entry = branch[index];
    if (entry?.type === 'clearing') uncleared = Math.min(uncleared, entry.kept);
    else if (entry?.type === 'compaction' && seen === Infinity) {
      inUse.add(entry);
      seen = entry.kept;
    } else if (entry?.type === 'message') {
      // The outline of a result is what clearing leaves of it.
      const { message } = entry;
      const isResult = message.role === 'tool' && (isOutline(entry) || isClearable(message));
      if (uncleared > 0 || !isResult) inUse.add(entry);
      seen--;
      uncleared--;
    }
  }
  return inUse;
}

/** Keeps what the readings of a log's whole length need: roles, usage, the start of what was typed. */
export function reduceToOutline(entry: Entry): void {
  if (entry.type === 'message') entry.message = outlineOf(entry.message);
  else if (entry.type === 'epoch') [entry.system, entry.tools] = [NOTHING, NOTHING];
  else if (entry.type === 'compaction') [entry.content, entry.summary] = [NOTHING, ''];
}

function outlineOf(message: Message): Message {
  // Objects that are spelled out take half the memory of those that are spread.
  if (message.role === 'assistant') {
    const { role, model, api, stop, usage } = message;
    return { role, content: NOTHING, model, api, stop, usage };
  }
  if (message.role === 'tool') {
    const { role, callId, name, isError } = message;
    return { role, callId, name, isError, content: cleared(message).content as Content[] };
  }
  // A slice is a view of the whole text, which it would keep in memory.
  const start = structuredClone(typedIn(message).slice(0, LONGEST_WORDS));
  return { role: 'user', content: start ? [textBlock(start)] : NOTHING };
}
