import { isDeepStrictEqual } from 'node:util';
import type { Dispose, Emitter } from '../../core/emitter';
import { CoppiceError } from '../../core/text/phrase';
import { Coalescer } from '../../core/timing';
import type { ParamsOf } from '../../engine/api/define';
import type { EngineApi } from '../../engine/api/feature';
import { commandRoutes, topicRoutes, type Routes } from '../../engine/api/routes';
import type { Sessions } from '../../engine/session/session';
import { networkAddresses } from '../../platform/network/network';
import type { Terminals } from '../terminals';
import { sharingCommands, sharingTopics, type Person } from './contract';
import type { Visitor } from './presence';
import { drop, passOn, proposalsFor, propose } from './proposals';
import type { Scope } from './record';
import type { Sharing } from './sharing';

const TERMINAL_FRAME_MS = 150;

export function sharingRoutes(engine: EngineApi, sharing: Sharing, terminals: Terminals): Routes {
  const { sessions } = engine;

  const commands = commandRoutes(sharingCommands, {
    'sharing/invite': async ({ scope, seesOutput = false, seesFiles = false, ...order }) =>
      sharing.invite({ ...order, seesOutput, seesFiles, scope: await scopeOf(scope, engine) }),
    'sharing/output': ({ invitationId, seesOutput }) =>
      sharing.shareOutput(invitationId, seesOutput),
    'sharing/revoke': ({ invitationId }) => sharing.revoke(invitationId),
    'sharing/hosts': () => networkAddresses(),
    'sharing/welcome': (_params, { invitation, name, allowed = [] }: Visitor) =>
      invitation ? { ...invitation, author: name, allowed } : null,
    'proposal/add': ({ sessionId, text }, caller) => propose(sessionId, text, sharing, caller),
    'proposal/pass': async ({ proposalId }) => ({
      outcome: await passOn(proposalId, sharing, engine.sessions),
    }),
    'proposal/drop': ({ proposalId }, caller) => drop(proposalId, sharing, caller),
    'terminal/share': ({ terminalId, shared }) => terminals.share(terminalId, shared),
  });

  const topics = topicRoutes(sharingTopics, {
    async sharing(_params, emit) {
      await sharing.store.open();
      return follow(sharing.changed, () => ({ type: 'snapshot' as const, ...sharing.state }), emit);
    },

    presence(_params, emit, caller) {
      const people = () => peopleFor(caller, sharing, sessions);
      const read = () => ({ type: 'snapshot', people: people() }) as const;
      return follow(sharing.presence.changed, read, emit);
    },

    async proposals(_params, emit, caller) {
      const { store } = sharing;
      await store.open();
      const read = () => ({ type: 'snapshot', proposals: proposalsFor(sharing, caller) }) as const;
      return follow(store.changed, read, emit);
    },

    // As whole lines of plain text: a key that colours or a line's end have split can be masked only
    // there. And no acknowledgement is waited for, so a guest cannot hold the shell back.
    async 'terminals/shared'({ sessionId }, emit) {
      const { cwd } = (await sessions.get(sessionId)).workspace;
      let stops: Dispose[] = [];
      const show = () => {
        const shown = terminals
          .sharedIn(cwd)
          .map((each) => ({ id: each.id, title: each.title, text: each.lastLines() }));
        emit({ type: 'snapshot', terminals: shown });
      };
      const shower = new Coalescer(TERMINAL_FRAME_MS, show);
      const unwatch = terminals.watchTabs(cwd, () => {
        for (const stop of stops) stop();
        stops = terminals.sharedIn(cwd).map(({ drawn }) => drawn.on(() => shower.request()));
        show();
      });
      return () => {
        for (const stop of [unwatch, ...stops]) stop();
        shower.cancel();
      };
    },
  });

  return { commands, topics };
}

/** Emits what `read` gives now, and again whenever that differs. */
function follow<Event>(changed: Emitter, read: () => Event, emit: (event: Event) => void) {
  let told = read();
  emit(told);
  return changed.on(() => {
    const event = read();
    if (!isDeepStrictEqual(event, told)) emit((told = event));
  });
}

async function scopeOf(
  named: ParamsOf<(typeof sharingCommands)['sharing/invite']>['scope'],
  { sessions, projects }: EngineApi,
): Promise<Scope> {
  const session = 'sessionId' in named ? await sessions.get(named.sessionId) : undefined;
  const projectId = 'projectId' in named ? named.projectId : (session?.workspace.projectId ?? '');
  if (!(await projects.listed(projectId)))
    throw CoppiceError.notFound`Only a project that is in the list can be shared.`;
  return { projectId, sessionId: session?.id };
}

/** A guest learns only of what they could open themselves, and of who else could. */
function peopleFor(caller: Visitor, sharing: Sharing, sessions: Sessions): Person[] {
  const own = caller.invitation?.scope;
  const isShown = (id: string) =>
    !own ||
    (sessions.loaded.get(id)?.workspace.projectId === own.projectId &&
      id === (own.sessionId ?? id));
  const overlaps = ({ projectId, sessionId }: Scope) =>
    !own || (projectId === own.projectId && (!sessionId || !own.sessionId || isShown(sessionId)));
  return sharing.presence.people.flatMap(({ invitation, ...person }) => {
    const watching = person.watching.filter(isShown);
    const isThere = invitation ? overlaps(invitation.scope) : watching.length > 0;
    return isThere ? { ...person, watching } : [];
  });
}
