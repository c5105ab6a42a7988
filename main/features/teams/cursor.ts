// How far a session has heard its mail. It is kept in the session's own log, beside that mail.
import type { AgentSession } from '../../engine/session/agent-session';
import type { Mail } from './events';
import type { Team } from './team';

export const cursorKey = ({ id }: Team) => `teams.heard:${id}`;

export function unheard(team: Team, name: string, { journal }: AgentSession): Mail[] {
  return team.mailFor(name, Number(journal.projection.state.get(cursorKey(team)) ?? 0));
}
