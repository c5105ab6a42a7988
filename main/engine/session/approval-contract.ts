import * as z from 'zod';
import type { JsonObject } from '../../core/json';
import type { Mode } from '../../core/permissions';
import type { Words } from '../../core/text/phrase';
import type { ToolKind } from '../../core/tools';
import type { View } from '../../core/views';
import { define, id, text } from '../api/define';

export interface Approval {
  id: string;
  callId: string;
  /** The child session that asks, if it is not the session itself. */
  asker?: { sessionId: string; name: string; isMember: boolean };
  tool: string;
  /** `network` is a sandboxed command's wish to reach `args.domain`. `args.opens` may say `port` or `credential`. */
  kind: ToolKind | 'network';
  args: JsonObject;
  summary: string;
  reason: Words;
  preview: View<Words> | null;
  /** The allow rules that "always" adds. With none, it covers this very call, or the domain. */
  rules: string[];
  /** Rules that the user may choose in their place, which cover calls like this one. */
  widerRules: string[];
  /** It reaches beyond the sandbox or the workspace, so a guest may only deny it. */
  isForOwner?: true;
}

/** What an agent asks with `ask_user`. Any text answers it. */
export interface AgentQuestion extends Pick<Approval, 'id' | 'callId' | 'asker'> {
  text: string;
  options: string[];
  /** Several of the options may be chosen. */
  multiple: boolean;
}

/** A plan that waits for the user. */
export interface Plan {
  text: string;
  /** The mode that it would be carried out in. */
  mode: Mode;
}

export const approvalCommands = {
  'approval/answer': define()('driver', () => ({
    sessionId: id,
    approvalId: id,
    /** `unattended` is the denial of a client that has nobody to ask. */
    decision: z.enum(['allow', 'always', 'deny', 'unattended']),
    /** Where `always` holds. `call`, the default, adds no rule and ends with the process. */
    scope: z.optional(z.enum(['call', 'session', 'project'])),
    /** In place of the approval's own rules. They must allow the call. */
    rules: z.optional(z.array(text).max(100)),
    feedback: z.optional(text),
  })),
  'plan/get': define<Plan | null>()('owner', { sessionId: id }),
  /** Leaves plan mode and starts the work. `text` is the plan as the user has edited it. */
  'plan/accept': define()('owner', () => ({
    sessionId: id,
    text: z.optional(text),
    remark: z.optional(text),
  })),
};
