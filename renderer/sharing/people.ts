import type { Backend } from '../backend/backend.svelte';
import type { Person, Proposal } from '../backend/contract';
import { language, t } from '../locale';
import { live } from '../ui/live.svelte';

const GUEST_PREFIX = 'guest:';
const dateAndTime = new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short' });

export function isGuest(author: string): boolean {
  return author.startsWith(GUEST_PREFIX);
}

/** The name of an author, from the form that the log has. */
export function bareName(author: string): string {
  if (isGuest(author)) return author.slice(GUEST_PREFIX.length);
  return author === 'owner' ? t.people.owner : author;
}

/** What the user of this page calls them. */
export function nameOf(author: string, backend: Backend): string {
  if (author === backend.author) return t.people.you;
  return isGuest(author) ? t.people.guest(bareName(author)) : bareName(author);
}

/** Everyone but the user of this page. */
export function othersOf(backend: Backend): Person[] {
  const own = backend.guest?.id ?? null;
  return (live(backend, 'presence', {})?.people ?? []).filter((it) => it.invitationId !== own);
}

export function proposalsOf(backend: Backend, sessionId?: string): Proposal[] {
  const all = live(backend, 'proposals', {})?.proposals ?? [];
  return all.filter((each) => each.sessionId === (sessionId ?? each.sessionId));
}

export function timeOf(moment: number): string {
  return dateAndTime.format(moment);
}
