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
  const names = Object.keys((tool.parameters as Schema).properties ?? {}).join(', ');
  throw new Error(`Wrong arguments. ${problems.join(' ')} ${tool.name} takes: ${names}.`);
}
