// The JSON Schema of `config.json`, from the schema that validates it.
import * as z from 'zod';
import { isObject, type JsonObject } from '../../core/json';
import { DESCRIPTIONS } from './descriptions';
import { DEFAULT_SETTINGS, settingsSchema } from './schema';

export const SCHEMA_FILE = 'config.schema.json';

export function settingsJsonSchemaText(): string {
  const schema = z.toJSONSchema(settingsSchema, { target: 'draft-7' }) as JsonObject;
  annotate(schema, [], DEFAULT_SETTINGS);
  // Editors read the last two.
  const hints = { title: 'Coppice settings', allowComments: true, allowTrailingCommas: true };
  return `${JSON.stringify({ ...schema, ...hints }, null, 2)}\n`;
}

function annotate(schema: JsonObject, path: string[], defaults: unknown): void {
  const { properties, additionalProperties } = schema;
  // Zod says that every whole number is a safe one, which tells a reader nothing.
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  const description = DESCRIPTIONS[path.join('.')];
  if (description) schema.description = description;
  if (defaults !== undefined && !isObject(defaults)) schema.default = defaults;
  const inner = { ...(isObject(properties) && properties), '*': additionalProperties };
  for (const [key, each] of Object.entries(inner)) {
    if (isObject(each))
      annotate(each, [...path, key], isObject(defaults) ? defaults[key] : undefined);
  }
}
