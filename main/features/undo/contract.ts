import * as z from 'zod';
import type { Words } from '../../core/text/phrase';
import type { Hunk } from '../../core/views';
import { define, id, path } from '../../engine/api/define';
import type { Obstacle } from '../../engine/checkpoints/reversal';
import type { Draft } from '../../engine/session/contract';

const target = z.discriminatedUnion('type', [
  /** The latest turn that changed files, or that changed this one. */
  z.strictObject({ type: z.literal('undo'), path: z.optional(path) }),
  /** The latest undo, revert or rewind. */
  z.strictObject({ type: z.literal('redo') }),
  /** All that came after a message, or all that a `rewind` entry dropped. */
  z.strictObject({ type: z.literal('rewind'), entryId: id }),
]);

export type RestoreTarget = z.infer<typeof target>;

export interface RestoredFile {
  /** A folder's ends in a slash. */
  path: string;
  /** `left`: the user has named it, or its changes may be someone else's and were not confirmed. */
  outcome: 'restored' | 'merged' | 'removed' | 'recreated' | 'left' | Obstacle;
  doubtful: boolean;
  /** The agent's changes are taken back, and those that may be someone else's stay. */
  partly?: true;
  /** In octal, if they change. */
  permissions?: { from: string; to: string };
}

export interface RestorePreview {
  /** The start of the message whose turn is undone, or that is rewound to. */
  subject: string;
  /** Differs once the session has done more. */
  version: string;
  files: RestoredFile[];
  /** What cannot be taken back: commits, skipped files, failed checkpoints. */
  caveats: Words[];
  /** How many messages the conversation would lose or get back. `null` if it is not involved. */
  conversation: { dropped: number; regained: number } | null;
}

export interface RestoreResult extends RestorePreview {
  /** The user's message that was rewound to, for the composer. */
  draft: Draft | null;
  /** The messages that were waiting to be sent, for the composer too. */
  queued: Draft[];
  /** The message that a redo has put back into the conversation, to be taken out of the composer. */
  regained: Draft | null;
}

const common = {
  sessionId: id,
  target,
  withDoubtful: z.optional(z.boolean()),
  leave: z.optional(z.array(path)),
};

export const restoreCommands = {
  'restore/preview': define<RestorePreview>()('owner', common),
  /** What would be written to one file of the preview. */
  'restore/diff': define<Hunk[]>()('owner', { ...common, path }),
  /** Changes nothing if one of the files cannot be restored, unless `leave` names it. */
  'restore/apply': define<RestoreResult>()('owner', () => ({
    ...common,
    /** Of the preview that the user has seen. */
    version: z.optional(z.string().max(100)),
    /** The user has decided to keep what is in doubt, so it holds up no further undo. */
    keepDoubtful: z.optional(z.boolean()),
    only: z.optional(z.enum(['files', 'conversation'])),
  })),
  /** Copies the conversation up to a message, or all of it, into a new session. */
  'session/fork': define<{ sessionId: string; draft: Draft | null }>()('owner', () => ({
    sessionId: id,
    entryId: z.optional(id),
  })),
};
