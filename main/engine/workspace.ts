import { loadConfiguration, type Configuration } from '../config/configuration';
import type { Environment, Home } from '../config/home';
import { Emitter } from '../core/emitter';
import { THINKING_LEVELS } from '../core/models';
import { MODES } from '../core/permissions';
import type { ExperimentalApi, Plugin } from '../core/plugin';
import type { Tool } from '../core/tools';
import { Git } from '../git/git';
import type { Models } from '../providers/models';
import type { Availability } from '../sandbox/availability';
import { Sandbox } from '../sandbox/sandbox';
import { listSessions } from '../sessions/listing';
import { ChangeTracker } from './change-tracker';
import { Registry } from './registry';
import { servicePlugins } from './service-plugins';
import { isDeferred, loadTools } from './session/offered-tools';

/** What all workspaces of an engine share. */
export interface Surroundings {
  home: Home;
  environment: Environment;
  models: Models;
  plugins: Record<string, Plugin>;
  /** The ids of the projects that `--trust-project` has vouched for. */
  trustedForNow: Set<string>;
  sandboxAvailability: Availability;
}

/** The folder that agents work in, with its settings and its own instance of each plugin. */
export class Workspace {
  readonly registry = new Registry();
  /** The settings have been read again. */
  readonly reloaded = new Emitter();
  readonly sandbox: Sandbox;
  readonly git: Git;
  readonly changes: ChangeTracker;
  #reloadsBegun = 0;
  #reloadKept = 0;

  private constructor(
    readonly surroundings: Surroundings,
    readonly projectId: string,
    readonly cwd: string,
    public configuration: Configuration,
  ) {
    const { home, environment, sandboxAvailability } = surroundings;
    this.git = new Git(cwd, environment);
    this.sandbox = new Sandbox(
      () => ({ cwd, home, environment, git: this.git, configuration: this.configuration }),
      sandboxAvailability,
    );
    this.changes = new ChangeTracker(this.git);
  }

  static async open(
    surroundings: Surroundings,
    projectId: string,
    cwd: string,
  ): Promise<Workspace> {
    const { plugins } = surroundings;
    const configuration = await configurationOf(surroundings, projectId, cwd);
    const workspace = new Workspace(surroundings, projectId, cwd, configuration);
    const disabled = configuration.settings.plugins?.disabled ?? [];
    for (const [name, plugin] of Object.entries({ ...plugins, ...servicePlugins(workspace) })) {
      if (disabled.includes(name)) continue;
      await workspace.registry.setUp(name, plugin, cwd, workspace.#experimentalApi());
    }
    return workspace;
  }

  async close(): Promise<void> {
    await Promise.all([this.changes.close(), this.sandbox.close()]);
  }

  get sessionsFolder(): string {
    return this.surroundings.home.sessionsFolder(this.projectId);
  }

  get tools(): Map<string, Tool> {
    const tools = this.registry.tools.byName;
    for (const name of this.configuration.settings.tools?.disabled ?? []) tools.delete(name);
    return tools;
  }

  /** Settings and keys are read again before each run, so an edit needs no restart. */
  async reloadConfiguration(): Promise<Configuration> {
    const reload = ++this.#reloadsBegun;
    const configuration = await configurationOf(this.surroundings, this.projectId, this.cwd);
    // A slow reading must not bring back trust that a later one saw taken away.
    if (reload > this.#reloadKept) {
      [this.configuration, this.#reloadKept] = [configuration, reload];
      this.reloaded.emit();
    }
    return this.configuration;
  }

  #experimentalApi(): ExperimentalApi {
    return {
      modes: MODES,
      thinkingLevels: THINKING_LEVELS,
      listCommands: () =>
        [...this.registry.commands.byName.values()].sort((a, b) => a.name.localeCompare(b.name)),
      listModels: async () => {
        const providers = await this.surroundings.models.statuses(this.configuration);
        return providers.flatMap(({ name, models }) => models.map(({ id }) => `${name}/${id}`));
      },
      listSessions: () => listSessions(this.sessionsFolder),
      listTools: (session) => {
        const { tools } = this;
        return [...tools.values()].map((tool) => ({
          name: tool.name,
          description: tool.description,
          parameters: tool.parameters,
          kind: tool.kind ?? 'other',
          deferred: isDeferred(tool, tools, session),
        }));
      },
      loadTools,
    };
  }
}

function configurationOf(
  { home, environment, trustedForNow }: Surroundings,
  id: string,
  cwd: string,
) {
  return loadConfiguration(home, environment, { id, cwd, trustedForNow: trustedForNow.has(id) });
}
