import type { CommandHandlers } from '../../engine/api/feature';
import type { subagentCommands } from './contract';

export const subagentHandlers: CommandHandlers<typeof subagentCommands> = {
  async 'subagent/message'({ sessionId, number, text }, { sessions, caller }) {
    await (await sessions.get(sessionId)).subagents.message(number, text, caller.name);
  },

  'subagent/background': async ({ sessionId, number }, { sessions }) =>
    (await sessions.get(sessionId)).subagents.toBackground(number),

  'subagent/stop': async ({ sessionId, number }, { sessions }) =>
    (await sessions.get(sessionId)).subagents.stop(number),
};
