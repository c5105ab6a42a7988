// Rewrites a server's JSON Schema in the few keywords that all providers and our validator agree
// on. What cannot be said in them is left open: the server checks its own arguments.
import { isObject, type JsonObject } from '../../core/plugin';
import { argumentNames } from './names';
import { clip, listOf } from './text';

interface Schema extends JsonObject {
  type?: string | string[];
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  anyOf?: Schema[];
  enum?: unknown[];
}

interface Walk {
  root: unknown;
  longestDescription: number;
  /** References can multiply a small schema beyond any size. */
  nodesLeft: number;
  /** The schemas that are being rewritten further up. */
  above: unknown[];
}

export interface ToolSchema {
  parameters: JsonObject;
  /** The server's names for the arguments that the model knows by another. */
  renamed: Map<string, string>;
}

const LARGEST_BYTES = 16_000;
/** Tried in turn, until the result is small enough. */
const DETAIL = [
  { depth: 10, longestDescription: 1000 },
  { depth: 4, longestDescription: 300 },
  { depth: 2, longestDescription: 100 },
  { depth: 1, longestDescription: 0 },
];
const MOST_NODES = 2000;
const MOST_NESTED = 64;
const MOST_CHOICES = 300;
const TYPES: unknown[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'];
const COUNTS = ['minLength', 'maxLength', 'minItems', 'maxItems'];

export function toolSchema(root: unknown): ToolSchema {
  for (const { depth, longestDescription } of DETAIL) {
    const walk = { root, longestDescription, nodesLeft: MOST_NODES, above: [] };
    const made = asArguments(rewrite(root, depth, walk));
    if (walk.nodesLeft >= 0 && JSON.stringify(made.parameters).length <= LARGEST_BYTES) return made;
  }
  return asArguments({ additionalProperties: true });
}

/** Providers take one object at the top, and only plain names in it. */
function asArguments(schema: Schema): ToolSchema {
  const { properties, required = [], ...rest } = withoutChoice(schema);
  // A schema that lists no properties takes any, which an empty list alone would not say.
  const additionalProperties = rest.additionalProperties ?? (properties ? undefined : true);
  const all = new Map(Object.entries(properties ?? {}));
  for (const name of required) if (!all.has(name)) all.set(name, {});
  const names = argumentNames([...all.keys()]);
  const nameOf = (name: string) => names.get(name) ?? name;
  const parameters = {
    type: 'object',
    properties: Object.fromEntries([...all].map(([name, inner]) => [nameOf(name), inner])),
    ...(required.length > 0 && { required: required.map(nameOf) }),
    ...(additionalProperties !== undefined && { additionalProperties }),
  };
  const changed = [...names].filter(([own, ours]) => own !== ours);
  return { parameters, renamed: new Map(changed.map(([own, ours]) => [ours, own])) };
}

/** One object that has the properties of all alternatives, and requires what they all do. */
function withoutChoice({ anyOf, ...rest }: Schema): Schema {
  const choices = (anyOf ?? []).map(withoutChoice).filter(({ type }) => type !== 'null');
  const [first] = choices;
  if (!first) return rest;
  const forms = new Map<string, Schema[]>();
  for (const [name, form] of choices.flatMap(({ properties = {} }) => Object.entries(properties)))
    forms.set(name, [...(forms.get(name) ?? []), form]);
  return both(rest, {
    properties: Object.fromEntries([...forms].map(([name, each]) => [name, either(each)])),
    required: first.required?.filter((name) =>
      choices.every((each) => each.required?.includes(name)),
    ),
  });
}

function rewrite(node: unknown, depth: number, walk: Walk): Schema {
  if (--walk.nodesLeft < 0 || !isObject(node) || walk.above.length > MOST_NESTED) return {};
  if (walk.above.includes(node)) return ownKeywords(node, walk);
  walk.above.push(node);
  const inner = (part: unknown) => rewrite(part, depth, walk);
  const choices = listOf(node.anyOf ?? node.oneOf).map(inner);
  const parts = [
    { ...ownKeywords(node, walk), ...(depth > 0 && contents(node, depth - 1, walk)) },
    ...(typeof node.$ref === 'string' ? [inner(follow(node.$ref, walk.root))] : []),
    ...listOf(node.allOf).map(inner),
    ...(choices.length > 0 ? [either(choices)] : []),
  ];
  walk.above.pop();
  const schema = parts.reduce(both);
  return node.nullable === true ? orNull(schema) : schema;
}

function ownKeywords(node: JsonObject, { longestDescription }: Walk): Schema {
  const schema: Schema = {};
  const types = [...new Set([node.type].flat())] as string[];
  if (types.length > 0 && types.every((type) => TYPES.includes(type)))
    schema.type = types.length === 1 ? types[0] : types;
  // OpenAI refuses a list without it.
  if (schema.type && types.includes('array')) schema.items = {};
  // Dialects of patterns and formats differ, and a pattern can take for ever to match.
  const hints = ['format', 'pattern'].flatMap((key) =>
    typeof node[key] === 'string' ? `(${key}: ${clip(node[key], 200)})` : [],
  );
  const description = [clip(node.description, longestDescription || 1), ...hints].join(' ').trim();
  if (description && longestDescription > 0) schema.description = description;
  const values = 'const' in node ? [node.const] : listOf(node.enum);
  if (values.length > 0 && values.length <= MOST_CHOICES && values.every(isPlainValue))
    schema.enum = [...new Set(values)];
  if ('default' in node && isPlainValue(node.default)) schema.default = node.default;
  for (const key of BOUNDS) if (Number.isFinite(node[key])) schema[key] = node[key];
  for (const key of COUNTS)
    if (Number.isSafeInteger(node[key]) && Number(node[key]) >= 0) schema[key] = node[key];
  return schema;
}

function contents(node: JsonObject, depth: number, walk: Walk): Schema {
  const inner = (part: unknown) => rewrite(part, depth, walk);
  const schema: Schema = {};
  const properties = Object.entries(isObject(node.properties) ? node.properties : {}).filter(
    ([name, part]) => part !== false && name.isWellFormed(),
  );
  if (isObject(node.properties))
    schema.properties = Object.fromEntries(properties.map(([name, part]) => [name, inner(part)]));
  const required = [
    ...listOf(node.required),
    // As the oldest drafts have it.
    ...properties.flatMap(([name, part]) => (isObject(part) && part.required === true ? name : [])),
  ].filter((name): name is string => typeof name === 'string' && name.isWellFormed());
  if (required.length > 0) schema.required = [...new Set(required)];
  const others = node.patternProperties ? true : node.additionalProperties;
  if (typeof others === 'boolean') schema.additionalProperties = others;
  else if (isObject(others)) schema.additionalProperties = inner(others);
  const items = [...listOf(node.prefixItems), node.items ?? []].flat().filter((each) => each);
  if (items.length > 0) schema.items = either(items.map(inner));
  return schema;
}

/** What a reference within the schema leads to. Nothing is fetched. */
function follow(reference: string, root: unknown): unknown {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  let node = root;
  for (const step of reference.split('/').slice(1)) {
    const key = decoded(step).replaceAll('~1', '/').replaceAll('~0', '~');
    if (typeof node !== 'object' || node === null || !Object.hasOwn(node, key)) return undefined;
    node = (node as JsonObject)[key];
  }
  return node;
}

function decoded(step: string): string {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}

/** Where the two disagree, the first wins. */
function both(first: Schema, second: Schema): Schema {
  const merged = { ...second, ...first };
  if (isObject(first.items) && isObject(second.items))
    merged.items = both(first.items, second.items);
  if (first.properties && second.properties) {
    const all = new Map(Object.entries(first.properties));
    for (const [name, part] of Object.entries(second.properties))
      all.set(name, both(all.get(name) ?? {}, part));
    merged.properties = Object.fromEntries(all);
  }
  if (first.required && second.required)
    merged.required = [...new Set([...first.required, ...second.required])];
  return merged;
}

function either(choices: Schema[]): Schema {
  const distinct = [...new Map(choices.map((each) => [JSON.stringify(each), each])).values()];
  return distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? {});
}

function orNull(schema: Schema): Schema {
  return {
    ...schema,
    ...(schema.type && { type: [...new Set([schema.type, 'null'].flat())] }),
    ...(schema.enum && { enum: [...new Set([...schema.enum, null])] }),
    ...(schema.anyOf && { anyOf: [...schema.anyOf, { type: 'null' }] }),
  };
}

function isPlainValue(value: unknown): boolean {
  if (typeof value === 'string') return value.isWellFormed();
  return value === null || typeof value === 'boolean' || Number.isFinite(value);
}
