import { isObject, type JsonObject } from '../../core/json';
import type { PluginProvider } from '../../core/plugin';
import { msg, type Words } from '../../core/text/phrase';
import { BUILT_IN_KEY_NAMES, learnKeys } from '../secrets/known-keys';
import { serversThatWait, withoutServers } from '../trust/own-servers';
import { loadProject, NO_PROJECT, type ProjectSource, type Trust } from '../trust/project';
import type { Baseline } from '../trust/tightening';
import type { Environment, Home } from './home';
import { Variables } from './keys';
import { providerOf, type Settings } from './schema';
import { readSettingsFile } from './settings-file';

export interface Configuration {
  home: Home;
  settings: Settings;
  /** What `settings` was merged from, weakest first. Of a project's, only the part that counts. */
  layers: { file: string; settings: Settings }[];
  variables: Variables;
  trust: Trust;
  warnings: Words[];
  /** The providers of a workspace's plugins, by name. */
  pluginProviders?: () => ReadonlyMap<string, PluginProvider>;
}

const MOST_NAMED_IN_WARNING = 8;

/** Reads the layers afresh, weakest first: the user's, the project's, the user's for it. */
export async function loadConfiguration(
  home: Home,
  environment: Environment,
  source?: ProjectSource,
): Promise<Configuration> {
  const read = async (file: string) => ({ file, ...(await readSettingsFile(file)) });
  const [variables, general, ...personal] = await Promise.all([
    Variables.load(home, environment),
    read(home.settingsFile),
    ...(source ? [read(home.projectSettingsFile(source.id))] : []),
  ]);
  const own = [general, ...personal];
  const waiting = source ? await serversThatWait(own, source.cwd) : [];
  const project = source && (await loadProject(home, source, baselineOf(own, variables), waiting));
  const trust = project?.trust ?? NO_PROJECT;
  const layers = [general, ...(project?.layers ?? []), ...personal]
    .map(({ file, settings }) => ({ file, settings }))
    .map((layer) => (project?.isTrusted ? layer : withoutServers(layer, waiting)));
  learnKeys({ layers, variables });
  return {
    home,
    settings: mergeSettings(layers.map((layer) => layer.settings)),
    layers,
    variables,
    trust,
    warnings: [
      ...[...own, variables].flatMap(({ warnings }) => warnings),
      ...(project?.warnings ?? []),
      ...trustWarnings(trust),
    ],
  };
}

function baselineOf(layers: { settings: Settings }[], variables: Variables): Baseline {
  const settings = mergeSettings(layers.map((layer) => layer.settings));
  const withKeys = Object.entries(BUILT_IN_KEY_NAMES).filter(([, key]) => variables.get(key));
  const providers = [
    ...Object.keys(settings.providers ?? {}),
    ...withKeys.map(([name]) => name),
    providerOf(settings.model ?? ''),
    'ollama',
  ];
  return { settings, hasProvider: (name) => name !== undefined && providers.includes(name) };
}

/** Once the user has said no, they need no reminder. */
function trustWarnings({ state, items }: Trust): Words[] {
  if (state !== 'waiting') return [];
  const names = items.map(({ name }) => name.replace(/\p{C}/gu, '?').slice(0, 80));
  const more = names.splice(MOST_NAMED_IN_WARNING).length;
  return [
    msg`This project is not trusted, so Coppice leaves out its ${names.join(', ')}${more > 0 ? msg` and ${more} more` : ''}. Trust it in the window, or pass --trust-project.`,
  ];
}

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
