import { parseValue } from './text/parse-value';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whatever copies, compares or sends a value does so by recursion, and fails at a few thousand. */
export const DEEPEST_NESTING = 100;

export function isNestedTooDeep(value: unknown, room = DEEPEST_NESTING): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return room === 0 || Object.values(value).some((inner) => isNestedTooDeep(inner, room - 1));
}

/** The object that `text` spells, or `undefined` if it spells anything else or nests too deep. */
export function parseObject(text: string): JsonObject | undefined {
  const value = parseValue(text);
  return isObject(value) && !isNestedTooDeep(value) ? value : undefined;
}

/** Drops keys whose value is `undefined`, so that spreading the result overrides nothing. */
export function definedOnly<T extends object>(value: T): Partial<T> {
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return Object.fromEntries(entries) as Partial<T>;
}

/** The fields of `after` that differ, or `undefined` if none does. */
export function changedFields<Fields extends object>(before: Fields, after: Fields) {
  const changes: Partial<Fields> = {};
  for (const key in after) if (!areAlike(before[key], after[key])) changes[key] = after[key];
  return Object.keys(changes).length > 0 ? changes : undefined;
}

/** Quicker than `isDeepStrictEqual`, for what has only the kinds of value that JSON has. */
export function areAlike(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    return (
      Array.isArray(b) && a.length === b.length && a.every((each, at) => areAlike(each, b[at]))
    );
  }
  if (!isObject(a) || !isObject(b)) return false;
  for (const key in a) if (!areAlike(a[key], b[key])) return false;
  for (const key in b) if (a[key] === undefined && b[key] !== undefined) return false;
  return true;
}
