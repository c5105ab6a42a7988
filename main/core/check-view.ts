// Plugins are plain JavaScript, and a malformed view would break the log or the window.
import * as z from 'zod';
import type { View } from './views';

const text = z.string();
const number = z.number();
const title = z.optional(text);
const verbatim = z.optional(z.array(text));
const cell = z.lazy(() =>
  z.pipe(
    z.union([text, number, z.boolean(), z.null(), z.undefined()]),
    z.transform((value) => String(value ?? '')),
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

const view: z.ZodType<View> = z.lazy(() =>
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text, verbatim }),
    z.object({ type: z.literal('command'), command: text }),
    z.object({
      type: z.literal('diff'),
      path: text,
      hunks: z.array(hunk),
      added: number,
      removed: number,
    }),
    z.object({ type: z.literal('table'), title, rows: z.array(z.array(cell)), verbatim }),
    z.object({ type: z.literal('checklist'), items: z.array(item) }),
    z.object({
      type: z.literal('shares'),
      title,
      total: number,
      parts: z.array(z.object({ label: text, value: number })),
      note: z.optional(text),
    }),
  ]),
);

/** In place of a malformed one, a text that says what is wrong with it. */
export function drawable(given: View | undefined): View | undefined {
  if (!given) return undefined;
  const { data, error } = view.safeParse(given);
  const { path = [], message } = error?.issues[0] ?? {};
  const where = ['view', ...path].join('.');
  return data ?? { type: 'text', text: `The plugin's "${where}" cannot be drawn. ${message}.` };
}
