// A guest's name is logged behind a prefix, so that none can pass for the owner or an agent.
import { msg, type Words } from '../../core/text/phrase';

const GUEST_PREFIX = 'guest:';

export function guestAuthor(name: string): string {
  return GUEST_PREFIX + name;
}

export function isGuest(author: string): boolean {
  return author.startsWith(GUEST_PREFIX);
}

export function nameOf(author: string): Words {
  return isGuest(author) ? msg`${author.slice(GUEST_PREFIX.length)} (guest)` : author;
}

/** Marks a message as an agent's words, and not the user's. */
export const PARENT = 'parent';

/** A subagent's id is its parent's, a dot and more. */
export function parentIdOf(id: string): string | undefined {
  return /^([^.]+)\./.exec(id)?.[1];
}
