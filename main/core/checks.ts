// Plugins are plain JavaScript, and what they return goes into requests, the log and the window.
import * as z from 'zod';
import type { HookName } from './hooks';
import { definedOnly, type JsonObject } from './json';
import { THINKING_LEVELS } from './models';
import { expectation, wordsSchema } from './text/issues';
import { asWords, isWords, msg, PhrasedError, type Words } from './text/phrase';
import type { View } from './views';

const text = z.string();
const textBlock = z.object({ type: z.literal('text'), text });
const image = z.object({ type: z.literal('image'), mediaType: text, data: text });
const replyBlock = z.discriminatedUnion('type', [
  textBlock,
  z.object({ type: z.literal('thinking'), text }),
  z.object({ type: z.literal('tool_call'), id: text, name: text, arguments: text }),
]);
const reply = z.object({ role: z.literal('assistant'), content: z.array(replyBlock) });
const some = (shape: Record<string, z.ZodType>) => z.object(shape).partial();

const SHAPES: Partial<Record<HookName, z.ZodType>> = {
  user_prompt: some({ content: z.array(z.discriminatedUnion('type', [textBlock, image])) }),
  system_prompt: some({ prompt: text }),
  before_request: some({ thinking: z.enum(THINKING_LEVELS) }),
  assistant_message: some({ message: reply }),
  before_compaction: some({ focus: text }),
};

/** Throws if it is malformed, so that the plugin is named and its change is not made. */
export function checkedChange(name: HookName, given: JsonObject): JsonObject {
  const [issue] = SHAPES[name]?.safeParse(given).error?.issues ?? [];
  if (issue)
    throw new PhrasedError(
      msg`It returned a wrong "${issue.path.join('.')}": ${expectation(issue)}.`,
    );
  return definedOnly({ ...given, deny: reasonIn(given.deny), stop: reasonIn(given.stop) });
}

/** `{ deny: isBad && 'Why' }` gives `false` for no. */
function reasonIn(value: unknown): Words | undefined {
  if (isWords(value)) return value;
  return value ? msg`A plugin objected, and gave no reason.` : undefined;
}

const words = wordsSchema;
const number = z.number();
const title = z.optional(words);
const view: z.ZodType<View<Words>> = z.lazy(() => {
  const cell = z.pipe(
    z.union([words, number, z.boolean(), z.null(), z.undefined()]),
    z.transform((value) => asWords(value ?? '')),
  );
  const range = { oldStart: number, oldLines: number, newStart: number, newLines: number };
  const hunks = z.array(z.object({ ...range, lines: z.array(text) }));
  const item = z.object({ content: text, status: z.enum(['pending', 'in_progress', 'completed']) });
  return z.discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: words }),
    z.object({ type: z.literal('command'), command: text }),
    z.object({ type: z.literal('diff'), path: text, hunks, added: number, removed: number }),
    z.object({ type: z.literal('table'), title, rows: z.array(z.array(cell)) }),
    z.object({ type: z.literal('checklist'), items: z.array(item) }),
    z.object({
      type: z.literal('shares'),
      title,
      total: number,
      parts: z.array(z.object({ label: words, value: number })),
      note: z.optional(words),
      rows: z.optional(z.array(z.array(cell))),
    }),
  ]);
});

/** In place of a malformed one, a text that says what is wrong with it. */
export function drawable(given: View<Words> | undefined): View<Words> | undefined {
  if (!given) return undefined;
  const { data, error } = view.safeParse(given);
  const [issue] = error?.issues ?? [];
  if (!issue) return data;
  const where = ['view', ...issue.path].join('.');
  return {
    type: 'text',
    text: msg`The plugin's "${where}" cannot be drawn: ${expectation(issue)}.`,
  };
}
