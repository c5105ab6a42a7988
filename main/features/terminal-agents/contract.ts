import * as z from 'zod';
import { define, id } from '../../engine/api/define';

export const terminalAgentCommands = {
  /** Starts the agent's program, if it has one that runs in a terminal and is not running. */
  'terminalAgent/start': define()('owner', { sessionId: id }),
  /** Types a message that has been withheld in where the cursor is, or drops it. */
  'terminalAgent/settle': define()('owner', () => ({ sessionId: id, typesIt: z.boolean() })),
  /** The user has the terminal before their eyes, which answers its bell. */
  'terminalAgent/seen': define()('owner', { sessionId: id }),
};
