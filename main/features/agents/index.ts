// Agents that are programs of someone else's: finding them, and putting one behind a session.
import type { AgentEntry } from '../../agents/catalogue';
import { Emitter, type Dispose } from '../../core/emitter';
import { CoppiceError } from '../../core/text/phrase';
import { configurationFor, type EngineApi, type Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { refuseUnless, type Agent } from '../../engine/session/agent';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { budgetOf } from '../usage';
import type { Repositories } from '../worktrees';
import { agentCommands, agentTopics } from './contract';

type Kind = (session: Session, entry: AgentEntry) => Agent;

/** Each is loaded when the first session needs it. */
const KINDS: Record<'acp', () => Promise<Kind>> = {
  async acp() {
    const { acpAgent } = await import('../../agents/acp/agent');
    return (session, entry) => acpAgent(session, entry, budgetOf(session));
  },
};

/** Throws if the agent is unknown, is not installed or waits for trust. */
export type RefuseUnready = (name: string, workspace: Workspace) => Promise<void>;

export function createAgents(
  engine: EngineApi,
  repositories: Repositories,
  terminal: () => Promise<Kind>,
): Feature & { refuseUnready: RefuseUnready } {
  const { sessions } = engine;
  const fetches = new Map<string, { packages: number; done: Promise<void> }>();
  const fetchesChanged = new Emitter();
  const closing = new AbortController();

  async function fetch(agent: string): Promise<void> {
    const onProgress = (packages: number) => {
      const known = fetches.get(agent);
      if (!known || known.packages === packages) return;
      known.packages = packages;
      fetchesChanged.emit();
    };
    await (
      await import('./adapters')
    ).fetchAdapter(agent, engine, { onProgress, signal: closing.signal });
    const waiting = [...sessions.loaded.values()].filter(
      ({ hosting }) => hosting?.state.obstacle?.type === 'adapter',
    );
    await Promise.all(waiting.map((session) => session.refreshModel()));
  }

  /** An agent is asked what it offers when its session is opened, which may be during the set-up. */
  async function refreshOnceSetUp(session: Session): Promise<Dispose | undefined> {
    const { workspace } = session;
    const isPreparing = () => workspace.worktree?.state === 'preparing';
    if (!session.hosting || !isPreparing()) return undefined;
    const { worktrees } = (await repositories.at(workspace.projectFolder)).repository;
    const refresh = () => isPreparing() && void session.refreshModel();
    refresh();
    return worktrees.changed.on(refresh);
  }

  async function agentAt(folder: string, name: string) {
    const { agentNamed } = await import('../../agents/catalogue');
    const { id: projectId, folder: cwd } = await engine.projects.identify(folder);
    const configuration = await configurationFor({ folder }, engine);
    return { entry: agentNamed(name, configuration), place: { cwd, projectId, configuration } };
  }

  const commands = commandRoutes(agentCommands, {
    async 'agent/list'({ folder }) {
      const { listAgents } = await import('./listing');
      return listAgents(await configurationFor({ folder }, engine));
    },

    async 'agent/probe'({ folder }) {
      const { probeAgents } = await import('./listing');
      return probeAgents(await configurationFor({ folder }, engine), folder);
    },

    'agent/fetchAdapter'({ agent }) {
      const underWay = fetches.get(agent);
      if (underWay) return underWay.done;
      const done = fetch(agent).finally(() => fetches.delete(agent) && fetchesChanged.emit());
      fetches.set(agent, { packages: 0, done });
      fetchesChanged.emit();
      return done;
    },

    'agent/refresh': async ({ sessionId }) => (await sessions.get(sessionId)).refreshModel(),

    async 'agent/trust'({ sessionId, fingerprint }) {
      const session = await sessions.get(sessionId);
      const { workspace, hosting } = session;
      const { agentNamed } = await import('../../agents/catalogue');
      const { trustProjectFor } = await import('../../agents/project-trust');
      refuseUnless(hosting !== undefined);
      const entry = agentNamed(hosting?.state.name ?? '', workspace.configuration);
      await trustProjectFor(entry, workspace, fingerprint).finally(
        () => void session.refreshModel(),
      );
    },

    async 'agent/untrusted'({ folder, agent }) {
      const { waitingForTrust } = await import('../../agents/project-trust');
      const { entry, place } = await agentAt(folder, agent);
      return waitingForTrust(entry, place);
    },

    async 'agent/trustIn'({ folder, agent, fingerprint }) {
      const { trustProjectFor } = await import('../../agents/project-trust');
      const { entry, place } = await agentAt(folder, agent);
      await trustProjectFor(entry, place, fingerprint);
    },

    async 'agent/choose'({ sessionId, option, value }) {
      const { hosting } = await sessions.get(sessionId);
      refuseUnless(hosting?.choose !== undefined);
      hosting?.choose?.(option, value);
    },

    async 'agent/summary'({ sessionId }) {
      const session = await sessions.getInFolder(sessionId);
      await session.catchUp();
      if (session.isAtWork || session.summary.status === 'elsewhere')
        throw CoppiceError.usage`The agent is working. Stop it first.`;
      if (!session.summary.hasStarted)
        throw CoppiceError.usage`There is nothing to go on with. Send a message.`;
      await session.hosting?.rest?.();
      const { summaryOfWork } = await import('../../agents/summary');
      return { folder: session.workspace.cwd, summary: await summaryOfWork(session) };
    },
  });

  const topics = topicRoutes(agentTopics, {
    adapters(_params, emit) {
      const tell = () =>
        emit({
          type: 'snapshot',
          fetches: [...fetches].map(([agent, { packages }]) => ({ agent, packages })),
        });
      tell();
      return fetchesChanged.on(tell);
    },
  });

  return {
    name: 'agents',
    commands,
    topics,
    part: (session) => ({
      watchedBy() {
        const watching = refreshOnceSetUp(session).catch(() => undefined);
        return () => void watching.then((stop) => stop?.());
      },
    }),
    async refuseUnready(name, workspace) {
      const { agentNamed, launchOf } = await import('../../agents/catalogue');
      const { refuseUntrusted } = await import('../../agents/project-trust');
      const entry = agentNamed(name, workspace.configuration);
      await launchOf(entry, workspace.configuration, workspace.environment);
      await refuseUntrusted(entry, workspace);
    },
    async close() {
      closing.abort();
      await Promise.allSettled([...fetches.values()].map(({ done }) => done));
    },
    async loadAgent(name, workspace, isNew) {
      const { agentNamed, findAgent } = await import('../../agents/catalogue');
      // An agent that has left the settings may be back by the next message.
      const entry = isNew
        ? agentNamed(name, await workspace.reloadConfiguration())
        : findAgent(name, workspace.configuration);
      const kind = await { ...KINDS, terminal }[entry?.kind ?? 'acp']();
      return (session) => kind(session, entry ?? { name, title: name, kind: 'acp', settings: {} });
    },
  };
}
