import * as z from 'zod';
import type { JsonObject } from '../../core/json';
import type { ToolKind } from '../../core/tools';
import type { View } from '../../core/views';
import { define, id, text } from './define';

export interface Approval {
  id: string;
  callId: string;
  tool: string;
  kind: ToolKind;
  args: JsonObject;
  summary: string;
  reason: string;
  preview: View | null;
}

export const approvalCommands = {
  'approval/answer': define()('driver', {
    sessionId: id,
    approvalId: id,
    /** `unattended` is the denial of a client that has nobody to ask. */
    decision: z.enum(['allow', 'always', 'deny', 'unattended']),
    /** What `always` covers: this very call, or any of the tool's on the same files or command. */
    scope: z.optional(z.enum(['call', 'target'])),
    feedback: z.optional(text),
  }),
};
