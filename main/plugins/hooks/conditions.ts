import { isAbsolute, relative, resolve, sep } from 'node:path';
import { runInNewContext } from 'node:vm';
import picomatch from 'picomatch';
import * as z from 'zod';
import { isObject, type JsonObject } from '../../core/plugin';
import { orSay } from '../../core/text/issues';
import { msg } from '../../core/text/phrase';

export type Condition =
  | { all_of: Condition[] }
  | { any_of: Condition[] }
  | { not: Condition }
  | { field: string; exact: string | number | boolean }
  | { field: string; glob: string }
  | { field: string; regex: string };

const MATCHING_MS = 1000;
const field = z.string().min(1);
const FORMS = msg`expected all_of, any_of, not, or a field with one of exact, glob and a valid regex`;

export const condition: z.ZodType<Condition> = z.lazy(() =>
  z.union(
    [
      z.strictObject({ all_of: z.array(condition) }),
      z.strictObject({ any_of: z.array(condition) }),
      z.strictObject({ not: condition }),
      z.strictObject({ field, exact: z.union([z.string(), z.number(), z.boolean()]) }),
      z.strictObject({ field, glob: z.string().min(1) }),
      z.strictObject({ field, regex: z.string().refine(isPattern, orSay(FORMS)) }),
    ],
    orSay(FORMS),
  ),
);

/** The event, and what else it amounts to. Another spelling must be no way around a hook. */
export function readingsOf(event: JsonObject, cwd: string): JsonObject[] {
  if (event.tool_name === 'job_start') return [event, { ...event, tool_name: 'bash' }];
  // Claude Code has had both names for it.
  if (event.tool_name === 'Agent') return [event, { ...event, tool_name: 'Task' }];
  const { tool_input: input } = event;
  if (!isObject(input) || typeof input.path !== 'string') return [event];
  const absolute = resolve(cwd, input.path);
  const route = relative(cwd, absolute);
  const isOutside = route.split(sep)[0] === '..' || isAbsolute(route);
  const path = (isOutside ? absolute : route || '.').replaceAll(sep, '/');
  return path === input.path ? [event] : [event, { ...event, tool_input: { ...input, path } }];
}

/** A field that is missing matches nothing. Throws if a pattern takes too long. */
export function holds(given: Condition, event: JsonObject): boolean {
  if ('all_of' in given) return given.all_of.every((each) => holds(each, event));
  if ('any_of' in given) return given.any_of.some((each) => holds(each, event));
  if ('not' in given) return !holds(given.not, event);
  const value = given.field.split('.').reduce<unknown>(partOf, event);
  if (value === undefined) return false;
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  if ('exact' in given) return text === String(given.exact);
  const pattern =
    'regex' in given
      ? new RegExp(given.regex)
      : picomatch.makeRe(given.glob, { bash: true, dot: true, nonegate: true, flags: 's' });
  // The text is the model's, and may be one that the pattern backtracks on without end.
  return (
    runInNewContext('pattern.test(text)', { pattern, text }, { timeout: MATCHING_MS }) === true
  );
}

function partOf(value: unknown, key: string): unknown {
  const canHaveParts = isObject(value) || Array.isArray(value);
  return canHaveParts && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined;
}

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}
