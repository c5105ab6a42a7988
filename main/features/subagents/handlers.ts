import type { CommandHandlers } from '../../engine/api/feature';
import type { taskCommands } from './contract';

export const taskHandlers: CommandHandlers<typeof taskCommands> = {
  async 'task/message'({ sessionId, number, text }, { sessions, caller }) {
    await (await sessions.get(sessionId)).tasks.message(number, text, caller.name);
  },

  'task/background': async ({ sessionId, number }, { sessions }) =>
    (await sessions.get(sessionId)).tasks.toBackground(number),

  'task/stop': async ({ sessionId, number }, { sessions }) =>
    (await sessions.get(sessionId)).tasks.stop(number),
};
