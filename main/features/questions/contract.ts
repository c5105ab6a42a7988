import * as z from 'zod';
import { define, id, text } from '../../engine/api/define';

export const questionsCommands = {
  /** Without `text`, the choice is left to the agent. `unattended`: there is nobody to ask. */
  'agentQuestion/answer': define()('driver', () => ({
    sessionId: id,
    questionId: id,
    text: z.optional(text),
    unattended: z.optional(z.boolean()),
  })),
};
