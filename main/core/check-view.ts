// Plugins are plain JavaScript, and a malformed view would break the log or the window.
import * as z from 'zod';
import { expectation, wordsSchema } from './text/issues';
import { asWords, msg, type Words } from './text/phrase';
import type { View } from './views';

const text = z.string();
const words = wordsSchema;
const number = z.number();
const title = z.optional(words);
const cell = z.lazy(() =>
  z.pipe(
    z.union([words, number, z.boolean(), z.null(), z.undefined()]),
    z.transform((value) => asWords(value ?? '')),
  ),
);
const hunk = z.lazy(() =>
  z.object({
    oldStart: number,
    oldLines: number,
    newStart: number,
    newLines: number,
    lines: z.array(text),
  }),
);
const item = z.lazy(() =>
  z.object({ content: text, status: z.enum(['pending', 'in_progress', 'completed']) }),
);

const view: z.ZodType<View<Words>> = z.lazy(() =>
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: words }),
    z.object({ type: z.literal('command'), command: text }),
    z.object({
      type: z.literal('diff'),
      path: text,
      hunks: z.array(hunk),
      added: number,
      removed: number,
    }),
    z.object({ type: z.literal('table'), title, rows: z.array(z.array(cell)) }),
    z.object({ type: z.literal('checklist'), items: z.array(item) }),
    z.object({
      type: z.literal('shares'),
      title,
      total: number,
      parts: z.array(z.object({ label: words, value: number })),
      note: z.optional(words),
    }),
  ]),
);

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
