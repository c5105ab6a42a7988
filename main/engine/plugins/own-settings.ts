import { Validator } from '@cfworker/json-schema';
import type { JsonObject } from '../../core/json';
import type { SettingSpec } from '../../core/plugin';

/** A plugin's settings with their defaults. A value that is unknown or wrong is left out, and told of. */
export function ownSettings(plugin: string, given: JsonObject, specs: Record<string, SettingSpec>) {
  const values = new Map(Object.entries(specs).map(([key, spec]) => [key, spec.default]));
  const problems: string[] = [];
  for (const [key, value] of Object.entries(given)) {
    const spec = Object.hasOwn(specs, key) ? specs[key] : undefined;
    const problem = spec
      ? new Validator(structuredClone(spec)).validate(value).errors[0]?.error
      : 'There is no such setting.';
    if (problem) problems.push(`"plugins.settings.${plugin}.${key}" is ignored. ${problem}`);
    else values.set(key, value);
  }
  return { values: Object.fromEntries(values), problems };
}
