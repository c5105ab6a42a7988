import { define, id } from '../../engine/api/define';

export const terminalAgentCommands = {
  /** Starts the program of an agent that runs in a terminal, unless it is running. */
  'terminalAgent/start': define()('owner', { sessionId: id }),
  /** The user has the terminal before their eyes, which answers its bell. */
  'terminalAgent/seen': define()('owner', { sessionId: id }),
};
