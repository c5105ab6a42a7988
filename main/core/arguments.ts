import { Validator, type Schema } from '@cfworker/json-schema';
import { isObject, type JsonObject } from './json';
import type { ToolSpec } from './models';
import { messageOf } from './text/phrase';

const validators = new WeakMap<ToolSpec, Validator>();

export function parseArguments(tool: ToolSpec, text: string): JsonObject {
  let args: unknown;
  try {
    args = text.trim() === '' ? {} : JSON.parse(text);
  } catch (error) {
    const problem = `The arguments are not valid JSON (${messageOf(error)}). Send the call again.`;
    throw new Error(problem, { cause: error });
  }
  if (!isObject(args)) throw new Error('The arguments must be one JSON object.');
  // Many models write null for an optional argument that they mean to leave out.
  const required = (tool.parameters as Schema).required ?? [];
  const given = Object.entries(args).filter(
    ([name, value]) => value !== null || required.includes(name),
  );
  return checkArguments(tool, Object.fromEntries(given));
}

export function checkArguments(tool: ToolSpec, args: JsonObject): JsonObject {
  let validator = validators.get(tool);
  if (!validator) {
    // The validator marks the schema that it is given, and ours is also sent to the model.
    validator = new Validator(structuredClone(tool.parameters), '2020-12', false);
    validators.set(tool, validator);
  }
  const { valid, errors } = validator.validate(args);
  if (valid) return args;
  const problems = errors
    .filter(({ keyword }) => keyword !== 'properties')
    .slice(0, 5)
    .map(({ instanceLocation, error }) => {
      const plain = error.replace(
        /^Instance does not have required property (".*")\.$/,
        '$1 is missing.',
      );
      return `${instanceLocation.slice(2) || 'arguments'}: ${plain}`;
    });
  throw new Error(`Wrong arguments. ${problems.join(' ')} ${tool.name} takes: ${namesOf(tool)}.`);
}

const MOST_UNKNOWN_NAMED = 10;
const LONGEST_NAME = 80;
/** With one of these, `properties` is not the whole list of what an object takes. */
const WIDENING = ['patternProperties', 'anyOf', 'oneOf', 'allOf', '$ref', 'if', 'dependentSchemas'];

/** Otherwise the model would believe that an option which it has made up was obeyed. */
export function noteOnUnknownArguments(tool: ToolSpec, args: unknown): string | undefined {
  const unknown = [...new Set(unknownIn(args, tool.parameters, ''))];
  if (unknown.length === 0) return undefined;
  const named = unknown
    .slice(0, MOST_UNKNOWN_NAMED)
    .map((name) => JSON.stringify(name.slice(0, LONGEST_NAME)));
  if (unknown.length > named.length) named.push(`and ${unknown.length - named.length} more`);
  const known = namesOf(tool) || 'no arguments';
  return `[Unknown to ${tool.name}, and probably ignored: ${named.join(', ')}. It takes: ${known}.]`;
}

function unknownIn(value: unknown, schema: unknown, path: string): string[] {
  if (!isObject(schema)) return [];
  if (Array.isArray(value))
    return value.flatMap((item) => unknownIn(item, schema.items, `${path}[]`));
  const { properties, additionalProperties: others } = schema;
  // An object that declares no properties at all is free in form.
  if (!isObject(value) || !isObject(properties)) return [];
  // A map takes any name, and so does an object that lists none and welcomes all.
  const isMap = isObject(others) && Object.keys(others).length > 0;
  const isFree = Boolean(others) && Object.keys(properties).length === 0;
  const takesAny = isMap || isFree || WIDENING.some((keyword) => keyword in schema);
  return Object.entries(value).flatMap(([key, inner]) => {
    const name = path ? `${path}.${key}` : key;
    if (Object.hasOwn(properties, key)) return unknownIn(inner, properties[key], name);
    return takesAny ? [] : [name];
  });
}

function namesOf({ parameters }: ToolSpec): string {
  return Object.keys((parameters as Schema).properties ?? {}).join(', ');
}
