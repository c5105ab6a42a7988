import type { Plugin } from '../core/plugin';
import { messageOf } from '../core/text/phrase';
import { Home, type Environment } from '../platform/config/home';
import { createKeysFile } from '../platform/config/keys';
import { LogFile } from '../platform/diagnostics/log-file';
import { Availability } from '../platform/sandbox/availability';
import { hasOpenSteps, stepsFolder } from '../platform/steps/steps';
import { Models } from '../providers/models';
import type { EngineApi, Feature } from './api/feature';
import type { Routes } from './api/routes';
import { permissionsPlugin } from './permissions/commands';
import type { AgentFactory } from './session/agent';
import { approvalRoutes, sessionRoutes } from './session/handlers';
import { LiveSessions } from './session/live-sessions';
import { Overview } from './session/overview';
import { projectRoutes } from './session/project-handlers';
import type { Session, Sessions } from './session/session';
import type { EngineContext, Host } from './workspace/context';
import { Projects } from './workspace/projects';

export interface EngineOptions {
  /** Where keys and the home folder are looked up, and what commands and terminals inherit. */
  environment: Environment;
  /** By name. One with the name of a bundled plugin replaces it. */
  plugins?: Record<string, Plugin>;
  /** Beside those of the features. */
  agents?: Record<string, AgentFactory>;
  host?: Host;
}

/** Projects and sessions, and the features that have been added to them. */
export class FeatureHost {
  readonly api: EngineApi;
  readonly routes: Required<Routes> = { commands: {}, topics: {} };
  readonly #features: Feature[] = [];

  private constructor(
    private readonly context: EngineContext,
    agents?: EngineOptions['agents'],
  ) {
    const { home, environment, log } = context;
    const projects = new Projects(home, environment);
    const sessions = new LiveSessions(context, projects, this.#features);
    const overview = new Overview(home, projects, sessions);
    const settleSteps = this.#settleSteps.bind(this);
    const settingsSaved = async () => {
      await Promise.all(this.#features.map(async (feature) => feature.settingsSaved?.()));
    };
    const api = { ...context, projects, sessions, overview, settleSteps, settingsSaved };
    this.api = api;
    logFailedTurns(sessions, log);
    this.add({ name: 'projects', ...projectRoutes(api), close: () => overview.close() });
    this.add({
      name: 'sessions',
      ...sessionRoutes(api, sessions),
      agents,
      close: () => sessions.close(),
    });
    this.add({ name: 'permissions', ...approvalRoutes(sessions), plugin: permissionsPlugin });
  }

  static async start({ environment, plugins = {}, agents, host = {} }: EngineOptions) {
    const home = new Home(environment);
    await home.create();
    await createKeysFile(home.keysFile);
    const context = {
      home,
      host,
      log: new LogFile(home.logsFolder),
      environment,
      models: new Models(),
      trustedForNow: new Set<string>(),
      sandboxAvailability: new Availability(),
      plugins,
    };
    return new FeatureHost(context, agents);
  }

  /** With no features yet. It shares this one's models and log. */
  inOtherHome(environment: Environment): FeatureHost {
    return new FeatureHost({ ...this.context, environment, home: new Home(environment) });
  }

  /** With no features yet, and these plugins in place of their namesakes. It shares all else. */
  withPlugins(plugins: Record<string, Plugin>): FeatureHost {
    return new FeatureHost({ ...this.context, plugins: { ...this.context.plugins, ...plugins } });
  }

  add<Added extends Feature>(feature: Added): Added {
    this.#features.push(feature);
    Object.assign(this.routes.commands, feature.commands);
    Object.assign(this.routes.topics, feature.topics);
    return feature;
  }

  async close(): Promise<void> {
    for (const feature of this.#features.toReversed()) await feature.stop?.();
    await Promise.all(this.#features.map(async (feature) => feature.close?.()));
  }

  /** What cannot be settled holds up only the next step of its own kind, which then says why. */
  async #settleSteps(projectId: string, folder: string): Promise<void> {
    const { home, log } = this.api;
    if (!(await hasOpenSteps(stepsFolder(home, projectId)))) return;
    for (const feature of this.#features) {
      await feature
        .settleSteps?.(projectId, folder)
        .catch((error: unknown) => log.write('error', messageOf(error)));
    }
  }
}

function logFailedTurns(sessions: Sessions, log: LogFile): void {
  const running = new WeakSet<Session>();
  sessions.changed.on((session) => {
    if (session.isRunning) return void running.add(session);
    const problem = running.delete(session) && session.summary.problem;
    if (problem)
      log.write('error', `A turn on ${session.handle.info().model} failed: ${String(problem)}`);
  });
}
