import type { InvitationView } from './contract';
import type { Plugin } from './core/plugin';
import type { Client } from './engine/api/client';
import type { Identity, Services } from './engine/api/feature';
import { MaskingClient } from './engine/api/masking-client';
import { guestAuthor } from './engine/log/authors';
import { logFailedTurns } from './engine/session/log-failures';
import { Overview } from './engine/session/overview';
import { Sessions } from './engine/session/sessions';
import { Projects } from './engine/workspace/projects';
import type { EngineContext, Host } from './engine/workspace/workspace';
import { checkWhenFinished } from './features/checks/when-finished';
import { Jobs } from './features/jobs/jobs';
import { RemoteMachines } from './features/remote/machines';
import { LanguageSetting } from './features/settings/language';
import { GuestClient } from './features/sharing/guest-client';
import { dropRevokedMessagesIn } from './features/sharing/revoked-messages';
import { Sharing } from './features/sharing/sharing';
import { Teams } from './features/teams/teams';
import { Terminals } from './features/terminals/terminals';
import { Updates } from './features/updates/updates';
import { Repositories } from './features/worktrees/repositories';
import { Home, type Environment } from './platform/config/home';
import { createKeysFile } from './platform/config/keys';
import { LogFile } from './platform/diagnostics/log-file';
import { Availability } from './platform/sandbox/availability';
import { BUNDLED_PLUGINS } from './plugins';
import { Models } from './providers/models';

export interface EngineOptions {
  /** Where keys and the home folder are looked up, and what commands and terminals inherit. */
  environment: Environment;
  /** By name. One with the name of a bundled plugin replaces it. */
  plugins?: Record<string, Plugin>;
  host?: Host;
}

const OWNER: Identity = { role: 'owner', name: 'owner' };

export class Engine {
  private constructor(private readonly services: Services) {}

  static async start({ environment, plugins, host = {} }: EngineOptions): Promise<Engine> {
    const home = new Home(environment);
    await home.create();
    await createKeysFile(home.keysFile);
    const surroundings: EngineContext = {
      connect: () => engine.connect(),
      services: () => engine.services,
      home,
      host,
      log: new LogFile(home.logsFolder),
      environment,
      models: new Models(),
      trustedForNow: new Set<string>(),
      sandboxAvailability: new Availability(),
      plugins: { ...BUNDLED_PLUGINS, ...plugins },
    };
    const projects = new Projects(home, environment);
    const sessions = new Sessions(surroundings, projects);
    const overview = new Overview(home, projects, sessions);
    const terminals = new Terminals();
    const repositories = new Repositories(surroundings, projects, {
      sessions,
      terminals,
      jobs: Jobs.of(home),
    });
    sessions.beforeRun = (workspace, signal) => repositories.beforeRun(workspace, signal);
    checkWhenFinished({ sessions, repositories, overview });
    logFailedTurns(sessions, surroundings.log);
    const engine: Engine = new Engine({
      ...surroundings,
      projects,
      sessions,
      overview,
      terminals,
      hosts: new RemoteMachines(home, environment),
      repositories,
      sharing: new Sharing(home.sharingFolder),
      teams: new Teams(home, sessions),
      updates: new Updates(surroundings),
      language: new LanguageSetting(home, environment),
    });
    engine.sharing.store.changed.on(() => void dropRevokedMessagesIn(sessions.withSubagents));
    return engine;
  }

  get log(): LogFile {
    return this.services.log;
  }

  connect(caller = OWNER): Client {
    return new MaskingClient({ ...this.services, caller });
  }

  /** For the hosts that let guests in. */
  get sharing(): Sharing {
    return this.services.sharing;
  }

  connectGuest(invitation: InvitationView): GuestClient {
    const caller = { role: invitation.role, name: guestAuthor(invitation.name), invitation };
    return new GuestClient({ ...this.services, caller }, invitation);
  }

  /** Stops every agent, terminal and job that is not kept, and leaves every log complete. */
  async close(): Promise<void> {
    const { sessions, overview, terminals, models, repositories, home } = this.services;
    await this.services.teams.close();
    await this.sharing.close();
    await repositories.close();
    await Promise.all([
      sessions.close(),
      overview.close(),
      terminals.closeAll(),
      this.services.hosts.close(),
      Jobs.of(home).close(),
    ]);
    await models.close();
    await this.log.flush();
  }
}
