// Plugins are plain JavaScript, and what a hook returns goes into requests and the log.
import * as z from 'zod';
import type { HookName } from './hooks';
import { definedOnly, type JsonObject } from './json';
import { THINKING_LEVELS } from './models';
import { expectation } from './text/issues';
import { isWords, msg, PhrasedError, type Words } from './text/phrase';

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
