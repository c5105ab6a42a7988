import * as z from 'zod';
import { define, id } from '../../engine/api/define';
import type { SandboxStatus } from '../../platform/sandbox/sandbox';
import type { Trust } from '../../platform/trust/project';

export type { SandboxStatus };

/** How a session's workspace is protected. Each event is the whole of it. */
export interface Protection {
  sandbox: SandboxStatus;
  trust: Pick<Trust, 'state' | 'items' | 'fingerprint' | 'hasChanged' | 'removed'>;
}

export const protectionCommands = {
  /** Reads the settings again, and if asked tries a sandbox again that had failed, or sets it up. */
  'protection/refresh': define()('owner', () => ({
    sessionId: id,
    sandbox: z.optional(z.enum(['retry', 'setUp'])),
  })),
  /** Refused if the project has changed since `fingerprint` was shown. */
  'trust/answer': define()('owner', () => ({
    sessionId: id,
    fingerprint: z.string().max(100),
    trust: z.boolean(),
  })),
};

export const protectionTopics = {
  protection: define<Protection>()('owner', { sessionId: id }),
};
