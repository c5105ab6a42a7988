import * as z from 'zod';
import { define, id, text } from '../../engine/api/define';

const oneSubagent = { sessionId: id, number: z.int() };

export const subagentCommands = {
  /** A subagent that has ended goes on. */
  'subagent/message': define()('driver', { ...oneSubagent, text }),
  'subagent/background': define()('driver', oneSubagent),
  'subagent/stop': define()('driver', oneSubagent),
};
