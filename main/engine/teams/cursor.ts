// How far a session has heard its mail. It is kept in the session's own log, beside that mail.
import type { Mail } from '../../teams/events';
import type { Team } from '../../teams/team';
import type { AgentSession } from '../session/agent-session';

export const cursorKey = ({ id }: Team) => `teams.heard:${id}`;

export function unheard(team: Team, name: string, { journal }: AgentSession): Mail[] {
  return team.mailFor(name, Number(journal.reading.state.get(cursorKey(team)) ?? 0));
}
