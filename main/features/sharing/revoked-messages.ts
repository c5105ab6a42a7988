// A guest's queued messages end with the revocation of their invitation.
import { guestAuthor, isGuest } from '../../engine/log/authors';
import type { AgentSession } from '../../engine/session/agent-session';
import type { Inbox } from '../../engine/session/inbox';
import type { Workspace } from '../../engine/workspace/workspace';

/** Also before each delivery: a session may have been closed, or in another process, at the time. */
export async function dropRevokedMessages({
  inbox,
  workspace,
}: {
  inbox: Inbox;
  workspace: Workspace;
}) {
  if (!inbox.queued.some(({ author }) => isGuest(author))) return false;
  const { store } = workspace.engine.services().sharing;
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

/** One that another process runs is left to that process. */
export async function dropRevokedMessagesIn(sessions: AgentSession[]): Promise<void> {
  const own = sessions.filter(
    (session) => session.inbox.queued.length > 0 && session.summary.status !== 'elsewhere',
  );
  await Promise.allSettled(
    own.map(async (session) => (await dropRevokedMessages(session)) && session.publish()),
  );
}
