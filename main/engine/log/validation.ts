// Whether a line that parses is also one that the rest of Coppice can rely on.
import * as z from 'zod';
import { THINKING_LEVELS } from '../../core/models';
import { MODES } from '../../core/permissions';
import { wordsSchema } from '../../core/text/issues';

const text = z.string();
const count = z.int().min(0);
const native = z.optional(z.record(text, z.unknown()));
const document = z.optional(z.object({ name: text, pages: count, data: text }));
const textBlock = z.object({ type: z.literal('text'), text, native, document });
const content = z.array(
  z.discriminatedUnion('type', [textBlock, z.object({ type: z.literal('image'), data: text })]),
);
const replyBlock = z.discriminatedUnion('type', [
  textBlock,
  z.object({ type: z.literal('thinking'), text, native }),
  z.object({ type: z.literal('tool_call'), id: text, name: text, arguments: text, native }),
]);

const blob = text.regex(/^[\da-f]{40}$/);
const version = z.nullable(
  z.union([
    z.object({ blob, kind: z.enum(['file', 'executable', 'link']) }),
    z.object({ blob: z.literal(''), kind: z.literal('folder') }),
  ]),
);
const changes = z.array(z.object({ path: text.min(1), before: version, after: version }));

const subagent = z.object({
  sessionId: text,
  agent: text,
  description: text,
  status: z.enum(['done', 'failed', 'stopped']),
  startedAt: z.number(),
  steps: count,
  report: z.optional(text),
});

const buildShapes = () =>
  new Map<string, z.ZodType>(
    Object.entries({
      // Compiled, since a long log has tens of thousands.
      message: z.compile(
        z.object({
          message: z.discriminatedUnion('role', [
            z.object({ role: z.literal('user'), content }),
            z.object({ role: z.literal('assistant'), content: z.array(replyBlock) }),
            z.object({ role: z.literal('tool'), callId: text, content }),
          ]),
        }),
      ),
      epoch: z.object({
        model: text,
        system: z.array(text.regex(/\S/)),
        tools: z.array(z.object({ name: text })),
      }),
      choice: z
        .object({ model: text, thinking: z.enum(THINKING_LEVELS), mode: z.enum(MODES) })
        .partial(),
      clearing: z.object({
        kept: count,
        shortened: z.optional(z.array(z.object({ back: count, content }))),
      }),
      compaction: z.object({ kept: count, content, summary: text }),
      title: z.object({ title: text, task: z.optional(text) }),
      action: z.object({ action: text, author: text }),
      answer: z.object({ callId: text, text, author: text }),
      unconfined: z.object({ callId: text, sandbox: z.enum(['outside', 'none']) }),
      run_end: z.object({ author: z.optional(text) }),
      notice: z.object({
        level: z.enum(['info', 'warning', 'error']),
        text: wordsSchema,
        subagent: z.optional(subagent),
      }),
      checkpoint_start: z
        .object({ snapshot: blob, files: z.array(z.object({ path: text, version })) })
        .partial(),
      checkpoint: z.object({ changes }),
      restore: z.object({ changes, undid: z.optional(z.array(z.object({}))) }),
      rewind: z.object({ from: text }),
    }),
  );

let shapes: Map<string, z.ZodType> | undefined;

/** Further fields, and entries of other types, are no fault: a later release may have written them. */
export function isWellShaped(entry: { type: string }): boolean {
  const shape = (shapes ??= buildShapes()).get(entry.type);
  return !shape || z.validate(shape, entry);
}
