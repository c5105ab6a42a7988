import type { AgentSession } from '../../engine/session/agent-session';

export const COORDINATOR_KEY = 'teams.coordinator';

/** Its children do the work, so they never are. */
export function isCoordinator({ origin, journal, workspace }: AgentSession): boolean {
  const chosen = journal.projection.state.get(COORDINATOR_KEY);
  return !origin && (chosen ?? workspace.configuration.settings.teams?.coordinator) === true;
}
