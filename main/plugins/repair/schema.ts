// Fits the keys and the types of arguments to a tool's JSON Schema.
import { isObject, type JsonObject } from '../../core/plugin';
import { readWhole } from './loose-json';
import { keyMeant } from './names';

function propertiesOf(schema: unknown): JsonObject {
  return isObject(schema) && isObject(schema.properties) ? schema.properties : {};
}

export function requiredOf(schema: JsonObject): string[] {
  return Array.isArray(schema.required) ? (schema.required as string[]) : [];
}

export function unknownKeys(args: JsonObject, schema: JsonObject): string[] {
  return Object.keys(args).filter((key) => !Object.hasOwn(propertiesOf(schema), key));
}

export function withKnownKeys(args: JsonObject, schema: JsonObject, slips: string[]): JsonObject {
  // Where any key is welcome, a strange one is a slip only if a required one is missing.
  const isOpen = schema.additionalProperties || schema.patternProperties;
  const names = isOpen ? requiredOf(schema) : Object.keys(propertiesOf(schema));
  const missing = names.filter((name) => !Object.hasOwn(args, name));
  const meanings = new Map(unknownKeys(args, schema).map((key) => [key, keyMeant(key, missing)]));
  const entries = Object.entries(args).map(([key, value]): [string, unknown] => {
    const name = meanings.get(key);
    if (!name || [...meanings.values()].filter((each) => each === name).length > 1) {
      return [key, value];
    }
    slips.push(`"${key}" is "${name}"`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

/** Reads strings where the schema takes none. */
export function withTypes(value: unknown, schema: unknown, slips: string[], key = ''): unknown {
  if (!isObject(schema)) return value;
  if (typeof value === 'string') {
    const types = typesOf(schema);
    const read = types.includes('string') || types.includes(undefined) ? undefined : spelt(value);
    const type = read && types.find((each) => hasType(read.value, each));
    if (!type) return value;
    slips.push(`"${key}" takes ${type}, not string`);
    return withTypes(read.value, schema, slips, key);
  }
  if (Array.isArray(value)) return value.map((item) => withTypes(item, schema.items, slips, key));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([name, inner]) => [
    name,
    withTypes(inner, propertiesOf(schema)[name], slips, name),
  ]);
  return Object.fromEntries(entries);
}

function spelt(text: string) {
  const read = readWhole(text);
  // A long id would come out as another number.
  const losesDigits = typeof read?.value === 'number' && Math.abs(read.value) >= 2 ** 53;
  return losesDigits ? undefined : read;
}

function typesOf(schema: JsonObject): unknown[] {
  const options = schema.anyOf ?? schema.oneOf;
  return Array.isArray(options) ? options.filter(isObject).flatMap(typesOf) : [schema.type].flat();
}

function hasType(value: unknown, type: unknown): type is string {
  if (type === 'integer') return Number.isInteger(value);
  if (type === 'array') return Array.isArray(value);
  if (type === 'object') return isObject(value);
  return type === 'null' ? value === null : typeof value === type;
}
