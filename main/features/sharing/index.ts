import { msg } from '../../core/text/phrase';
import { opening, type EngineApi, type Feature } from '../../engine/api/feature';
import type { Routes } from '../../engine/api/routes';
import { guestAuthor, isGuest } from '../../engine/log/authors';
import type { Session } from '../../engine/session/session';
import type { SessionDiffs } from '../changes';
import type { Terminals } from '../terminals';
import type { InvitationView } from './contract';
import { Guest } from './guest';
import { GuestClient } from './guest-client';
import { sharingRoutes } from './handlers';
import type { Visitor } from './presence';
import { SharedFiles } from './shared-files';
import { Sharing } from './sharing';
import type { SharingStore } from './store';

export type { SharedFiles };

export interface Guests {
  sharing: Sharing;
  connect(routes: Routes, invitation: InvitationView): GuestClient;
  /** `undefined` for the owner. */
  filesFor(caller: Visitor, sessionId: string): Promise<SharedFiles> | undefined;
}

export function createSharing(
  engine: EngineApi,
  { terminals, diffs }: { terminals: Terminals; diffs: SessionDiffs },
): Feature & { guests: Guests } {
  const sharing = new Sharing(engine.home.sharingFolder);
  const { store, presence } = sharing;
  store.changed.on(() => void dropRevokedMessagesIn(engine.sessions.withSubagents, store));
  const needs = { ...engine, sharing, diffs };
  const command = opening('share', 'share', msg`Invite teammates to watch, review or drive`);
  return {
    name: 'sharing',
    ...sharingRoutes(engine, sharing, terminals),
    guests: {
      sharing,
      connect: (routes, invitation) => new GuestClient(routes, needs, invitation),
      filesFor: ({ invitation }, sessionId) =>
        invitation && new Guest(needs, invitation).filesOf(sessionId),
    },
    plugin: (api) => api.registerCommand(command),
    part: (session) => ({
      beforeDelivery: () => dropRevokedMessages(session, store),
      watchedBy: (caller) => presence.enter(caller, session.id),
      isWitnessed: (caller: Visitor) =>
        [caller, ...presence.callers].some(
          ({ invitation }) => invitation?.scope.projectId === session.workspace.projectId,
        ),
    }),
    settingsSaved: () => sharing.savedRules.forget(),
    stop: () => sharing.close(),
  };
}

/**
 * A guest's queued messages end with their invitation. This runs before each delivery too: at the
 * revocation, a session may have been closed, or in another process.
 */
async function dropRevokedMessages({ inbox, workspace }: Session, store: SharingStore) {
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
async function dropRevokedMessagesIn(sessions: Session[], store: SharingStore): Promise<void> {
  const own = sessions.filter(
    (session) => session.inbox.queued.length > 0 && session.summary.status !== 'elsewhere',
  );
  await Promise.allSettled(
    own.map(async (session) => (await dropRevokedMessages(session, store)) && session.publish()),
  );
}
