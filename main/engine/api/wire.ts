import * as z from 'zod';
import type { PhraseTree } from '../../../language/encoding';
import type { ErrorCode, Plain, Words } from '../../core/text/phrase';

const id = z.int().min(0);
const name = z.string().max(100);

/** The client numbers its commands and subscriptions, and answers carry that `id`. */
export const clientMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('command'), id, name, params: z.unknown() }),
  z.object({ type: z.literal('subscribe'), id, name, params: z.unknown() }),
  z.object({ type: z.literal('unsubscribe'), id }),
]);

export type ClientMessage = z.infer<typeof clientMessage>;

export type EngineAnswer =
  | { type: 'result'; id: number; value: unknown }
  /** `id` is `null` if the message could not be read. */
  | { type: 'error'; id: number | null; code: ErrorCode; message: Words }
  /** `sequence` counts a subscription's events from 0. The first is a snapshot. */
  | { type: 'event'; id: number; sequence: number; event: unknown };

/** An answer on the wire, where its texts are English and `phrases` has their templates. */
export type EngineMessage = Plain<EngineAnswer> & { phrases?: PhraseTree };
