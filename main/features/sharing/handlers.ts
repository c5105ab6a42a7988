import { isDeepStrictEqual } from 'node:util';
import type { CommandParams } from '../../contract';
import type { Dispose, Emitter } from '../../core/emitter';
import { CoppiceError } from '../../core/errors';
import { Coalescer } from '../../core/timing';
import type { CommandHandlers, Request, TopicHandlers } from '../../engine/api/feature';
import { networkAddresses } from '../../platform/network/interfaces';
import type { Person, sharingCommands, sharingTopics } from './contract';
import { drop, passOn, proposalsFor, propose } from './proposals';
import type { Scope } from './record';

const TERMINAL_FRAME_MS = 150;

export const sharingHandlers: CommandHandlers<typeof sharingCommands> = {
  'sharing/invite': async ({ scope, seesOutput = false, ...order }, request) =>
    request.sharing.invite({ ...order, seesOutput, scope: await scopeOf(scope, request) }),
  'sharing/output': ({ invitationId, seesOutput }, { sharing }) =>
    sharing.shareOutput(invitationId, seesOutput),
  'sharing/revoke': ({ invitationId }, { sharing }) => sharing.revoke(invitationId),
  'sharing/hosts': () => networkAddresses(),
  'sharing/welcome': (_params, { caller: { invitation, name }, allowed = [] }) =>
    invitation ? { ...invitation, author: name, allowed } : null,
  'proposal/add': ({ sessionId, text }, request) => propose(sessionId, text, request),
  'proposal/pass': async ({ proposalId }, request) => ({
    outcome: await passOn(proposalId, request),
  }),
  'proposal/drop': ({ proposalId }, request) => drop(proposalId, request),
  'terminal/share': ({ terminalId, shared }, { terminals }) => terminals.share(terminalId, shared),
};

export const sharingFeeds: TopicHandlers<typeof sharingTopics> = {
  async sharing(_params, emit, { sharing }) {
    await sharing.store.open();
    return follow(sharing.changed, () => ({ type: 'snapshot' as const, ...sharing.state }), emit);
  },

  presence(_params, emit, request) {
    const { changed } = request.sharing.presence;
    return follow(changed, () => ({ type: 'snapshot' as const, people: peopleFor(request) }), emit);
  },

  async proposals(_params, emit, request) {
    const { store } = request.sharing;
    await store.open();
    const read = () => ({ type: 'snapshot', proposals: proposalsFor(request) }) as const;
    return follow(store.changed, read, emit);
  },

  // As whole lines of plain text: a key that colours or a line's end have split can be masked only
  // there. And no acknowledgement is waited for, so a guest cannot hold the shell back.
  async 'terminals/shared'({ sessionId }, emit, { sessions, terminals }) {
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
};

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
  named: CommandParams<'sharing/invite'>['scope'],
  { sessions, projects }: Request,
): Promise<Scope> {
  const session = 'sessionId' in named ? await sessions.get(named.sessionId) : undefined;
  const projectId = 'projectId' in named ? named.projectId : (session?.workspace.projectId ?? '');
  if (!(await projects.listed(projectId)))
    throw new CoppiceError('not_found', 'Only a project that is in the list can be shared.');
  return { projectId, sessionId: session?.id };
}

/** A guest learns only of what they could open themselves, and of who else could. */
function peopleFor({ sharing, sessions, caller }: Request): Person[] {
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
