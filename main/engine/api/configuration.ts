import { loadConfiguration, type Configuration } from '../../platform/config/configuration';
import type { EngineApi } from './feature';

/** Freshly read: the user's settings, and those of the session's or the folder's project. */
export async function configurationFor(
  { sessionId, folder }: { sessionId?: string; folder?: string },
  { home, environment, sessions, projects, trustedForNow }: EngineApi,
): Promise<Configuration> {
  if (sessionId) return (await sessions.get(sessionId)).workspace.reloadConfiguration();
  if (!folder) return loadConfiguration(home, environment);
  const { id, folder: cwd } = await projects.identify(folder);
  return loadConfiguration(home, environment, { id, cwd, trustedForNow: trustedForNow.has(id) });
}

export function refreshWatchedSessions({ sessions }: EngineApi): void {
  for (const session of sessions.loaded.values()) {
    if (session.events.size > 0) void session.refreshModel();
  }
}
