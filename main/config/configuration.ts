import { join } from 'node:path';
import { isObject, type JsonObject } from '../core/json';
import type { Environment, Home } from './home';
import { Variables } from './keys';
import type { Settings } from './schema';
import { readSettingsFile } from './settings-file';

export interface Configuration {
  settings: Settings;
  /** What `settings` was merged from, weakest first. */
  layers: { file: string; settings: Settings }[];
  variables: Variables;
  warnings: string[];
}

/**
 * Reads the layers afresh, weakest first: the user's, then the user's for this project. A
 * project's own `.coppice/config.json` is not read, since anyone may have written it.
 */
export async function loadConfiguration(
  home: Home,
  environment: Environment,
  projectId?: string,
): Promise<Configuration> {
  const files = [home.settingsFile];
  if (projectId) files.push(join(home.projectFolder(projectId), 'config.json'));
  const [variables, ...layers] = await Promise.all([
    Variables.load(environment, home.keysFile),
    ...files.map(readSettingsFile),
  ]);
  return {
    settings: mergeSettings(layers.map((layer) => layer.settings)),
    layers: layers.map(({ settings }, index) => ({ file: files[index] ?? '', settings })),
    variables,
    warnings: layers.flatMap((layer) => layer.warnings),
  };
}

/** Later layers win, key by key. Lists add up. */
function mergeSettings(layers: Settings[]): Settings {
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
