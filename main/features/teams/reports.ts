// The mail that tells the lead how a member's run has ended.
import { textOf } from '../../core/messages';
import type { Words } from '../../core/text/phrase';
import type { Session } from '../../engine/session/session';
import { LEAD, type TeamEvent } from './events';
import { checkText, letter, LONGEST_TEXT } from './mail';
import { ENDS, standingNote } from './prompts';
import type { Member, Team } from './team';

const ROOM_FOR_REMARKS = 5000;

export function latestEnd({ journal }: Session) {
  return journal.log.branch.findLast((entry) => entry.type === 'run_end');
}

/** Nothing if the lead has been told, or the run has not ended. */
export function reportOn(team: Team, member: Member, session: Session): TeamEvent[] {
  const { projection } = session.journal;
  const end = latestEnd(session);
  const isAtRest = !/^(working|approval|interrupted|elsewhere)$/.test(session.summary.status);
  if (!end || !isAtRest || member.left || member.reportedRuns.has(end.id)) return [];

  const reply = projection.messages.findLast(({ role }) => role === 'assistant');
  const words = reply?.role === 'assistant' ? textOf(reply.content).trim() : '';
  const isPlan = member.needsPlan && projection.choices.mode === 'plan';
  const kind = end.cause !== 'done' ? 'failed' : isPlan ? 'plan_request' : 'finished';
  const parts = [
    end.cause !== 'done' && `${ENDS[end.cause]} ${String(end.error ?? '')}`.trim(),
    words.slice(0, LONGEST_TEXT - ROOM_FOR_REMARKS),
    kind !== 'plan_request' && standingNote(team, member.name),
  ];
  const text = checkText(parts.filter(Boolean).join('\n\n').slice(0, LONGEST_TEXT));
  const { name } = member;
  return [letter(name, [LEAD], kind, text), { type: 'reported', name, runId: end.id }];
}

export function failureToStart({ name }: Member, reason: Words): TeamEvent[] {
  const text = checkText(`It could not be started. ${String(reason)}`.slice(0, LONGEST_TEXT));
  return [letter(name, [LEAD], 'failed', text), { type: 'reported', name }];
}
