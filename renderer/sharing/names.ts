import { t } from '../locale';

const GUEST_PREFIX = 'guest:';

function isGuest(author: string): boolean {
  return author.startsWith(GUEST_PREFIX);
}

/** Of an author as the log has it. */
export function nameOf(author: string): string {
  if (isGuest(author)) return author.slice(GUEST_PREFIX.length);
  return author === 'owner' ? t.people.owner : author;
}
