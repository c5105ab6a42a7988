// Agents that are programs of someone else's: finding them, and putting one behind a session.
import type { AgentEntry } from '../../agents/catalogue';
import { configurationFor, type EngineApi, type Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import type { Agent } from '../../engine/session/agent';
import type { Session } from '../../engine/session/session';
import { agentCommands } from './contract';

type Kind = (session: Session, entry: Pick<AgentEntry, 'name' | 'title'>) => Agent;

/** Each is loaded when the first session needs it. */
const KINDS: Record<'acp', () => Promise<Kind>> = {
  acp: async () => (await import('../../agents/acp/agent')).acpAgent,
};

export function createAgents(engine: EngineApi, terminal: () => Promise<Kind>): Feature {
  const commands = commandRoutes(agentCommands, {
    async 'agent/list'({ folder }) {
      const { listAgents } = await import('./listing');
      return listAgents(await configurationFor({ folder }, engine));
    },
  });

  return {
    name: 'agents',
    commands,
    async loadAgent(name, workspace, isNew) {
      const { agentNamed, findAgent } = await import('../../agents/catalogue');
      // An agent that has left the settings may be back by the next message.
      const entry = isNew
        ? agentNamed(name, await workspace.reloadConfiguration())
        : findAgent(name, workspace.configuration);
      const kind = await { ...KINDS, terminal }[entry?.kind ?? 'acp']();
      return (session) => kind(session, entry ?? { name, title: name });
    },
  };
}
