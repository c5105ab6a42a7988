// Messages that a guest would like an agent to get, and that wait for the owner.
import { randomUUID } from 'node:crypto';
import { CoppiceError } from '../../core/text/phrase';
import type { Sessions } from '../../engine/session/session';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { Visitor } from './presence';
import type { Proposal } from './record';
import type { Sharing } from './sharing';

const MOST_PER_INVITATION = 20;

/** The owner sees the proposals that wait. A guest sees their own. */
export function proposalsFor(sharing: Sharing, { invitation }: Visitor): Proposal[] {
  return sharing.store.record.proposals.filter(({ invitationId, isDropped }) =>
    invitation ? invitationId === invitation.id : !isDropped,
  );
}

export async function propose(sessionId: string, text: string, sharing: Sharing, caller: Visitor) {
  if (!caller.invitation) throw CoppiceError.usage`The owner sends messages directly.`;
  const { id: invitationId, scope } = caller.invitation;
  await sharing.store.change(({ proposals }) => {
    const own = proposals.filter((each) => each.invitationId === invitationId);
    if (own.length >= MOST_PER_INVITATION)
      throw CoppiceError.usage`You have ${MOST_PER_INVITATION} proposals already. Take some back.`;
    proposals.push({
      id: randomUUID(),
      invitationId,
      projectId: scope.projectId,
      sessionId,
      author: caller.name,
      text: knownKeys.mask(text),
      at: Date.now(),
    });
  });
}

/** A proposal that cannot be sent goes on waiting. */
export function passOn(proposalId: string, sharing: Sharing, sessions: Sessions) {
  return sharing.store.change(async (record) => {
    const proposal = record.proposals.find(({ id, isDropped }) => id === proposalId && !isDropped);
    if (!proposal) throw gone();
    const session = await sessions.get(proposal.sessionId);
    const outcome = await session.send({ text: proposal.text, images: [] }, proposal.author);
    record.proposals = record.proposals.filter((each) => each !== proposal);
    return outcome;
  });
}

export function drop(proposalId: string, sharing: Sharing, { invitation }: Visitor) {
  return sharing.store.change((record) => {
    const proposal = record.proposals.find(({ id }) => id === proposalId);
    if (!proposal || (invitation && proposal.invitationId !== invitation.id)) throw gone();
    if (invitation) record.proposals = record.proposals.filter((each) => each !== proposal);
    else proposal.isDropped = true;
  });
}

function gone(): CoppiceError {
  return CoppiceError.notFound`That proposal no longer waits.`;
}
