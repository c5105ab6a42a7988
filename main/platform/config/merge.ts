import { isObject, type JsonObject } from '../../core/json';
import type { Settings } from './schema';

/** Later layers win, key by key. Lists add up. */
export function mergeSettings(layers: Settings[]): Settings {
  return layers.reduce<JsonObject>(merge, {});
}

function merge(weaker: JsonObject, stronger: JsonObject): JsonObject {
  const merged = new Map(Object.entries(weaker));
  for (const [key, value] of Object.entries(stronger)) {
    const before = merged.get(key);
    if (isObject(before) && isObject(value)) merged.set(key, merge(before, value));
    else if (Array.isArray(before) && Array.isArray(value)) merged.set(key, before.concat(value));
    else merged.set(key, value);
  }
  return Object.fromEntries(merged);
}
