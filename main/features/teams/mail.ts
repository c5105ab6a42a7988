// Who may send what to whom.
import { CoppiceError } from '../../core/text/phrase';
import type { Session } from '../../engine/session/session';
import { knownKeys } from '../../platform/secrets/known-keys';
import { LEAD, type Mail, type TeamEvent } from './events';
import { plainName, type Team } from './team';

export const cursorKey = ({ id }: Team) => `teams.heard:${id}`;

export const LONGEST_TEXT = 50_000;

export const SENDABLE = {
  lead: ['message', 'plan_approved', 'plan_rejected', 'shutdown_request'],
  member: ['message', 'shutdown_approved', 'shutdown_refused'],
} as const;

export interface Order {
  /** A name, or `*` for everyone else. */
  to: string;
  kind?: (typeof SENDABLE)[keyof typeof SENDABLE][number];
  text?: string;
}

export const refusal = (reason: string) => new CoppiceError('usage', reason);

/** Returns the text as it may be kept. */
export function checkText(text: string, longest = LONGEST_TEXT): string {
  if (text.length > longest) throw refusal(`That text is over ${longest} characters. Shorten it.`);
  return knownKeys.maskAll(text.trim().toWellFormed());
}

/** `numbered` gives the letter its number. */
export function letter(from: string, to: string[], kind: Mail['kind'], text: string): TeamEvent {
  return { type: 'mail', mail: { number: 0, from, to, kind, text } };
}

/** Numbers the mail among the events, and pauses the team once it has written `most`. */
export function numbered(team: Team, events: TeamEvent[], most: number): TeamEvent[] {
  let [number, sent] = [team.lastMail, team.mailSinceUser];
  const result = events.map((event) => {
    if (event.type !== 'mail') return event;
    sent += event.mail.to.length;
    return { ...event, mail: { ...event.mail, number: ++number } };
  });
  const pauses = number > team.lastMail && sent >= most && !team.isPaused;
  return pauses ? [...result, { type: 'paused' }] : result;
}

/** Nothing, if the very same mail is still unread, as when a call is repeated after a crash. */
export function send(team: Team, from: string, order: Order): TeamEvent[] {
  const { kind: wanted = 'message' } = order;
  const text = checkText(order.text ?? '');
  if (team.isPaused)
    throw refusal('The team has written its limit of mail, and waits for the user. End your turn.');
  const allowed: readonly string[] = SENDABLE[from === LEAD ? 'lead' : 'member'];
  if (!allowed.includes(wanted)) throw refusal(`You may send only: ${allowed.join(', ')}.`);
  if (!text && /^(message|plan_rejected|shutdown_refused)$/.test(wanted))
    throw refusal('The text is empty.');

  const isBroadcast = /^(\*|all)$/.test(plainName(order.to));
  const to = isBroadcast ? everyoneBut(team, from) : [recipient(team, from, order.to)];
  if (wanted.startsWith('plan_') && (isBroadcast || !team.member(order.to).hasPlan))
    throw refusal(`No plan of "${order.to}" waits for an answer.`);
  if (/^shutdown_(approved|refused)$/.test(wanted)) {
    if (!team.member(from).isAskedToShutDown) throw refusal('You were not asked to shut down.');
    if (to.join() !== LEAD) throw refusal('That answer goes to "lead".');
  }
  const kind = isBroadcast && wanted === 'message' ? 'broadcast' : wanted;
  const isWaiting = (name: string) => {
    const last = team.mailFor(name, team.readUpTo.get(name) ?? 0).at(-1);
    return last?.from === from && last.kind === kind && last.text === text;
  };
  return to.every(isWaiting) ? [] : [letter(from, to, kind, text)];
}

function everyoneBut(team: Team, from: string): string[] {
  const names = [LEAD, ...team.active.map(({ name }) => name)].filter((name) => name !== from);
  if (names.length === 0) throw refusal('The team has no members.');
  return names;
}

function recipient(team: Team, from: string, written: string): string {
  const name = plainName(written) === LEAD ? LEAD : team.activeMember(written).name;
  if (name === from) throw refusal('That is you.');
  return name;
}

/** How far a session has heard its mail. It is kept in the session's own log, beside that mail. */
export function unheard(team: Team, name: string, { journal }: Session): Mail[] {
  return team.mailFor(name, Number(journal.projection.state.get(cursorKey(team)) ?? 0));
}
