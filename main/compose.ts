// Names each feature once. The order is that of their tools and hooks, and so of the cached prefix.
// Crashes are settled in the same order, and features stop in the reverse.
import { createOwnAgent } from './agents/coppice';
import type { Client } from './contract';
import { MaskingClient } from './engine/api/masking-client';
import { OWNER } from './engine/api/routes';
import { FeatureHost, type EngineOptions } from './engine/feature-host';
import { createAgents } from './features/agents';
import { createApp } from './features/app';
import { createBoard } from './features/board';
import { createChanges } from './features/changes';
import { createChecks } from './features/checks';
import { createDiagnostics } from './features/diagnostics';
import { createFiles } from './features/files';
import { createHistory } from './features/history';
import { createImages } from './features/images';
import { createImport } from './features/import';
import { createInstructions, listSources } from './features/instructions';
import { createJobs } from './features/jobs';
import { createLanding } from './features/landing';
import { createLocalModels } from './features/local-models';
import { createMemory } from './features/memory';
import { createModels } from './features/models';
import { createPluginStore } from './features/plugin-store';
import { createPreview } from './features/preview';
import { createProtection } from './features/protection';
import { createQuestions } from './features/questions';
import { createRace } from './features/race';
import { createRemote } from './features/remote';
import { createReview } from './features/review';
import { createSettings } from './features/settings';
import { createSharing, type Guests } from './features/sharing';
import type { InvitationView } from './features/sharing/contract';
import type { GuestClient } from './features/sharing/guest-client';
import type { Sharing } from './features/sharing/sharing';
import { createSubagents } from './features/subagents';
import { createTeams } from './features/teams';
import { createTerminalAgents } from './features/terminal-agents';
import { createTerminals } from './features/terminals';
import { createUndo } from './features/undo';
import { createUpdates } from './features/updates';
import { createUsage } from './features/usage';
import { createWorktrees } from './features/worktrees';
import type { Environment } from './platform/config/home';
import type { LogFile } from './platform/diagnostics/log-file';
import { BUNDLED_PLUGINS } from './plugins';
import { mcpWith } from './plugins/mcp';
import type { GivenServers } from './plugins/mcp/settings';

function addFeatures(host: FeatureHost): Guests {
  const engine = host.api;
  const openEngine = (environment: Environment) => {
    const other = host.inOtherHome(environment);
    addFeatures(other);
    return other;
  };
  host.add(createOwnAgent(engine, listSources));
  host.add(createInstructions(engine));
  host.add(createMemory(engine));
  host.add(createUndo(engine));
  const { terminals } = host.add(createTerminals(engine));
  const { jobs } = host.add(createJobs(engine));
  const { repositories } = host.add(createWorktrees(engine, { terminals, jobs }));
  const { checksOf, checkAfter } = host.add(createChecks(engine, repositories));
  const { queueOf } = host.add(createLanding(engine, repositories));
  const { diffs } = host.add(createChanges(engine, repositories));
  const { guests } = host.add(createSharing(engine, { terminals, diffs }));
  host.add(createReview(engine, repositories));
  host.add(createSubagents(engine, repositories));
  host.add(createTeams(engine, { repositories, checksOf, queueOf }));
  const { loadKind } = host.add(createTerminalAgents(engine, terminals));
  const { refuseUnready } = host.add(createAgents(engine, repositories, loadKind));
  const { racesOf } = host.add(
    createRace(engine, { repositories, checksOf, queueOf, refuseUnready }),
  );
  host.add(createQuestions(engine));
  host.add(createDiagnostics(engine));
  host.add(createImages(engine));
  host.add(createFiles(engine, guests));
  host.add(createHistory(engine));
  host.add(createBoard(engine, { repositories, checksOf, checkAfter, queueOf, racesOf }));
  host.add(createModels(engine));
  host.add(createLocalModels(engine, { terminals, openEngine }));
  host.add(createUsage(engine));
  host.add(createProtection(engine));
  host.add(createPluginStore(engine));
  host.add(createSettings(engine));
  host.add(createImport(engine));
  host.add(createUpdates(engine));
  const { links } = host.add(createRemote(engine));
  host.add(createPreview(engine, { jobs, terminals, links }));
  host.add(createApp(engine));
  return guests;
}

/** What the hosts hold. */
export class Engine {
  readonly #guests: Guests;

  private constructor(
    private readonly host: FeatureHost,
    private readonly ownsModels = true,
  ) {
    this.#guests = addFeatures(host);
  }

  static async start(options: EngineOptions): Promise<Engine> {
    const plugins = { ...BUNDLED_PLUGINS, ...options.plugins };
    return new Engine(await FeatureHost.start({ ...options, plugins }));
  }

  /**
   * Another engine on the same home and models, whose sessions alone have these MCP servers too.
   * It must be closed before this one.
   */
  withServers(servers: GivenServers): Engine {
    return new Engine(this.host.withPlugins({ mcp: mcpWith(servers) }), false);
  }

  get log(): LogFile {
    return this.host.api.log;
  }

  /** For the hosts that let guests in. */
  get sharing(): Sharing {
    return this.#guests.sharing;
  }

  /** Its answers hold English strings in place of phrases. */
  connect(caller = OWNER): Client {
    return new MaskingClient(this.host.routes, caller, this.log, false);
  }

  /** For a host, which shows phrases in the user's language or sends them to a page. */
  connectHost(): Client {
    return new MaskingClient(this.host.routes, OWNER, this.log);
  }

  connectGuest(invitation: InvitationView): GuestClient {
    return this.#guests.connect(this.host.routes, invitation);
  }

  /** Stops every agent, terminal and job that is not kept, and leaves every log complete. */
  async close(): Promise<void> {
    await this.host.close();
    if (this.ownsModels) await this.host.api.models.close();
    await this.log.flush();
  }
}
