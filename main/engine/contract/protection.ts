import * as z from 'zod';
import type { SandboxStatus } from '../../sandbox/sandbox';
import type { Trust } from '../../trust/project';
import { define, id } from './define';

export type { SandboxStatus };

/** How a session's workspace is protected. Each event is the whole of it. */
export interface Protection {
  sandbox: SandboxStatus;
  trust: Pick<Trust, 'state' | 'items' | 'fingerprint'>;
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
