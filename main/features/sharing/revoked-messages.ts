// A guest's queued messages end with the revocation of their invitation.
import { guestAuthor, isGuest } from '../../engine/log/authors';
import type { Session } from '../../engine/session/session';
import type { SharingStore } from './store';

/** Also before each delivery: a session may have been closed, or in another process, at the time. */
export async function dropRevokedMessages({ inbox, workspace }: Session, store: SharingStore) {
  if (!inbox.queued.some(({ author }) => isGuest(author))) return false;
  await store.open();
  const dropped = inbox.queued.filter(({ author, at = 0 }) =>
    store.record.invitations.some(
      ({ name, scope, revokedAt = -1 }) =>
        guestAuthor(name) === author && scope.projectId === workspace.projectId && at <= revokedAt,
    ),
  );
  for (const { id } of dropped) inbox.take(id);
  return dropped.length > 0;
}

/** A session that another process runs is left to that process. */
export async function dropRevokedMessagesIn(
  sessions: Session[],
  store: SharingStore,
): Promise<void> {
  const own = sessions.filter(
    (session) => session.inbox.queued.length > 0 && session.summary.status !== 'elsewhere',
  );
  await Promise.allSettled(
    own.map(async (session) => (await dropRevokedMessages(session, store)) && session.publish()),
  );
}
