import type { EngineApi, Feature } from '../../engine/api/feature';
import type { Routes } from '../../engine/api/routes';
import { opening } from '../../engine/api/slash-commands';
import type { SessionDiffs } from '../changes';
import type { Terminals } from '../terminals';
import type { InvitationView } from './contract';
import { GuestClient } from './guest-client';
import { sharingRoutes } from './handlers';
import type { Visitor } from './presence';
import { dropRevokedMessages, dropRevokedMessagesIn } from './revoked-messages';
import { Sharing } from './sharing';

export interface Guests {
  sharing: Sharing;
  connect(routes: Routes, invitation: InvitationView): GuestClient;
}

export function createSharing(
  engine: EngineApi,
  { terminals, diffs }: { terminals: Terminals; diffs: SessionDiffs },
): Feature & { guests: Guests } {
  const sharing = new Sharing(engine.home.sharingFolder);
  const { store, presence } = sharing;
  store.changed.on(() => void dropRevokedMessagesIn(engine.sessions.withSubagents, store));
  const command = opening('share', 'share', 'Invite teammates to watch, review or drive');
  return {
    name: 'sharing',
    ...sharingRoutes(engine, sharing, terminals),
    guests: {
      sharing,
      connect: (routes, invitation) =>
        new GuestClient(routes, { ...engine, sharing, diffs }, invitation),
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
