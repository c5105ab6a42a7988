// How far a session has heard its mail. It is kept in the session's own log, beside that mail.
import type { Session } from '../../engine/session/session';
import type { Mail } from './events';
import type { Team } from './team';

export const cursorKey = ({ id }: Team) => `teams.heard:${id}`;

export function unheard(team: Team, name: string, { journal }: Session): Mail[] {
  return team.mailFor(name, Number(journal.projection.state.get(cursorKey(team)) ?? 0));
}
