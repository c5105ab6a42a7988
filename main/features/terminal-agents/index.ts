// Any command-line agent, as it is, in a terminal that takes the conversation's place.
import type { AgentEntry } from '../../agents/catalogue';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import type { Session, SessionPart } from '../../engine/session/session';
import type { Terminals } from '../terminals';
import type { TerminalAgent } from './agent';
import { terminalAgentCommands } from './contract';

export function createTerminalAgents({ sessions }: EngineApi, terminals: Terminals) {
  const agents = new WeakMap<Session, TerminalAgent>();
  const commands = commandRoutes(terminalAgentCommands, {
    'terminalAgent/start': async ({ sessionId }) =>
      agents.get(await sessions.get(sessionId))?.start(),
    'terminalAgent/settle': async ({ sessionId, typesIt }) =>
      agents.get(await sessions.get(sessionId))?.settle(typesIt),
    'terminalAgent/seen': async ({ sessionId }) =>
      agents.get(await sessions.get(sessionId))?.noteSeen(),
  });

  const part = (session: Session): SessionPart => ({
    summary: () => (agents.get(session)?.state.program.hasRung ? { awaitsReply: true } : {}),
    // What the program changes between its turns is checkpointed as a job's changes are.
    hasBackgroundWork: (_since, isClosing) =>
      Promise.resolve(!isClosing && agents.get(session)?.state.program.isAlive === true),
    stop: async (how) => agents.get(session)?.stop(how),
  });

  async function loadKind() {
    const { TerminalAgent } = await import('./agent');
    return (session: Session, entry: AgentEntry) => {
      const agent = new TerminalAgent(session, entry, terminals);
      agents.set(session, agent);
      return agent;
    };
  }

  const feature: Feature = { name: 'terminal-agents', commands, part };
  return { ...feature, loadKind };
}
