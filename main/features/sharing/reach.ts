// How a command or topic that is open to guests is held to their invitation.
import type * as Contract from '../../contract';
import type { Guest } from './guest';

/**
 * What must lie within the invitation: the session that `sessionId` names; the same, or one of its
 * subagents; or the project that `folder` names. `caller` names nothing, and answers for the caller.
 */
export type Within = 'session' | 'transcript' | 'folder' | 'caller';

type WithinFor<Params> = Params extends { sessionId: string }
  ? 'session' | 'transcript'
  : Params extends { folder: string }
    ? 'folder'
    : 'caller';

export interface CommandReach<Name extends Contract.CommandName> {
  within: WithinFor<Contract.CommandParams<Name>>;
  /** Throws to refuse. */
  check?: (params: Contract.CommandParams<Name>, guest: Guest) => void | Promise<void>;
  filter?: (
    output: Contract.CommandOutput<Name>,
    params: Contract.CommandParams<Name>,
    guest: Guest,
  ) => Promise<Contract.CommandOutput<Name>>;
}

/** `undefined` drops the event. */
export type EventFilter<Event> = (event: Event) => Event | undefined | Promise<Event | undefined>;

export interface TopicReach<Name extends Contract.TopicName> {
  within: WithinFor<Contract.TopicParams<Name>>;
  /** All guests may share one subscription. */
  isCommon?: true;
  /** Makes the filter of one subscription, or throws to refuse. */
  open?: (
    params: Contract.TopicParams<Name>,
    guest: Guest,
  ) => EventFilter<Contract.TopicEvent<Name>> | Promise<EventFilter<Contract.TopicEvent<Name>>>;
}

export async function liesWithin(within: Within, params: unknown, guest: Guest): Promise<boolean> {
  const { sessionId = '', folder = '' } = params as { sessionId?: string; folder?: string };
  if (within === 'session') return guest.reaches(sessionId);
  if (within === 'transcript') return guest.reachesTranscript(sessionId);
  return within === 'caller' || guest.reachesFolder(folder);
}
