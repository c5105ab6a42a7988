// A guest's name is logged behind a prefix, so that none can pass for the owner or an agent.
const GUEST_PREFIX = 'guest:';

export function guestAuthor(name: string): string {
  return GUEST_PREFIX + name;
}

export function isGuest(author: string): boolean {
  return author.startsWith(GUEST_PREFIX);
}

export function nameOf(author: string): string {
  return isGuest(author) ? `${author.slice(GUEST_PREFIX.length)} (guest)` : author;
}
