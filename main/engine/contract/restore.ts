import * as z from 'zod';
import type { Obstacle } from '../../checkpoints/reversal';
import type { Hunk } from '../../core/views';
import { define, id, path } from './define';
import type { Draft } from './sessions';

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
  path: string;
  /** `left`: its only changes may be someone else's, and were not confirmed. */
  outcome: 'restored' | 'merged' | 'removed' | 'recreated' | 'left' | Obstacle;
  doubtful: boolean;
}

export interface RestorePreview {
  /** The start of the message whose turn is undone, or that is rewound to. */
  subject: string;
  /** Differs once the session has done more. */
  version: string;
  files: RestoredFile[];
  /** What cannot be taken back: commits, skipped files, failed checkpoints. */
  caveats: string[];
  /** How many messages the conversation would lose or get back. `null` if it is not involved. */
  conversation: { dropped: number; regained: number } | null;
}

export interface RestoreResult extends RestorePreview {
  /** The user's message that was rewound to, for the composer. */
  draft: Draft | null;
}

const common = { sessionId: id, target, withDoubtful: z.optional(z.boolean()) };

export const restoreCommands = {
  'restore/preview': define<RestorePreview>()('owner', common),
  /** What would be written to one file of the preview. */
  'restore/diff': define<Hunk[]>()('owner', { ...common, path }),
  /** Changes nothing if one of the files cannot be restored, unless `leave` names it. */
  'restore/apply': define<RestoreResult>()('owner', () => ({
    ...common,
    /** Of the preview that the user has seen. */
    version: z.optional(z.string().max(100)),
    leave: z.optional(z.array(path)),
    only: z.optional(z.enum(['files', 'conversation'])),
  })),
  /** Copies the conversation up to a message, or all of it, into a new session. */
  'session/fork': define<{ sessionId: string; draft: Draft | null }>()('owner', () => ({
    sessionId: id,
    entryId: z.optional(id),
  })),
};
