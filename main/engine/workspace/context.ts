import type { Plugin } from '../../core/plugin';
import { loadConfiguration } from '../../platform/config/configuration';
import type { Environment, Home } from '../../platform/config/home';
import type { LogFile } from '../../platform/diagnostics/log-file';
import type { Availability } from '../../platform/sandbox/availability';
import type { Models } from '../../providers/models';

export interface InstalledCommand {
  file: string;
  /** The folder that the user must still add to PATH. */
  missingFromPath: string | null;
}

/** What only the program around the engine can do. */
export interface Host {
  installCommand?: () => Promise<InstalledCommand>;
  installUpdate?: (releaseAddress: string) => Promise<void>;
}

/** What all workspaces of an engine share. */
export interface EngineContext {
  home: Home;
  host: Host;
  log: LogFile;
  environment: Environment;
  models: Models;
  plugins: Record<string, Plugin>;
  /** The ids of the projects that `--trust-project` has vouched for. */
  trustedForNow: Set<string>;
  sandboxAvailability: Availability;
}

export function configurationOf(engine: EngineContext, projectId: string, cwd: string) {
  const project = { id: projectId, cwd, trustedForNow: engine.trustedForNow.has(projectId) };
  return loadConfiguration(engine.home, engine.environment, project);
}
