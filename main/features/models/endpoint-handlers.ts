import { ModelError } from '../../core/models';
import { CoppiceError, isPhrase, msg, Phrase, wordsOf, type Words } from '../../core/text/phrase';
import { configurationFor, refreshWatchedSessions, type EngineApi } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import type { Configuration } from '../../platform/config/configuration';
import { checkKey, removeKey, saveKey } from '../../platform/config/keys';
import { saveSetting } from '../../platform/config/settings-file';
import { knownKeys } from '../../platform/secrets/known-keys';
import type { Endpoint } from '../../providers/adapter';
import { addressFor, baseUrlFrom } from '../../providers/detection';
import { nearNames } from '../../providers/names';
import { addressSetting } from '../../providers/redirects';
import { PRESETS } from '../../providers/services';
import { endpointCommands } from './contract';

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u;
/** Marks the variables that Coppice has made up, which go when their endpoint does. */
const OWN_KEY_SUFFIX = '_ENDPOINT_KEY';

export function endpointRoutes(engine: EngineApi) {
  const { home, environment, models } = engine;

  return commandRoutes(endpointCommands, {
    async 'endpoint/add'({ name, address, api, service, keyName, key: typed }) {
      const configuration = await configurationFor({}, engine);
      checkName(name, models.endpoints(configuration));
      const key = typed?.trim();
      if (key) checkKey(key);
      const apiKeyEnv = keyName ?? (key ? unusedKeyName(name, configuration) : undefined);
      let { variables } = configuration;
      if (key && apiKeyEnv) {
        knownKeys.learn(apiKeyEnv, key);
        variables = variables.with(apiKeyEnv, key);
      }
      const baseUrl = baseUrlFrom(address);
      const provider = { ...(api ? addressFor(api, baseUrl) : { baseUrl }), apiKeyEnv, service };
      const settings = { ...configuration.settings, providers: { [name]: provider } };
      const given = models.endpoint(name, { ...configuration, settings, variables });
      if (given.key && apiKeyEnv) knownKeys.learn(apiKeyEnv, given.key);

      const endpoint = await models.detect(given).catch((error: unknown) => {
        throw CoppiceError.failed`${name} was not added. ${whyNot(error, given)}`;
      });
      if (key && apiKeyEnv) await saveKey(home, environment, apiKeyEnv, key);
      const saved = { api: endpoint.api, baseUrl: endpoint.baseUrl, apiKeyEnv, service };
      await saveSetting(home.settingsFile, ['providers', name], saved);
      refreshWatchedSessions(engine);
      return models.status(models.endpoint(name, await configurationFor({}, engine)));
    },

    async 'endpoint/remove'({ name }) {
      const { settings } = await configurationFor({}, engine);
      const providers = new Map(Object.entries(settings.providers ?? {}));
      const removed = providers.get(name);
      if (!removed) {
        const [near] = nearNames(name, [...providers.keys()]);
        const hint = near ? msg` Did you mean ${near}?` : '';
        throw CoppiceError.usage`${home.settingsFile} has no endpoint "${name}".${hint}`;
      }
      providers.delete(name);
      await saveSetting(home.settingsFile, ['providers', name], undefined);
      await forgetModelsOf(name, engine);
      const { apiKeyEnv = '' } = removed;
      const isShared = [...providers.values()].some((other) => other.apiKeyEnv === apiKeyEnv);
      if (apiKeyEnv.endsWith(OWN_KEY_SUFFIX) && !isShared) {
        await removeKey(home, environment, apiKeyEnv);
      }
      refreshWatchedSessions(engine);
    },

    async 'endpoint/list'(scope) {
      const endpoints = models.endpoints(await configurationFor(scope, engine));
      return Promise.all(
        endpoints.filter(({ kind }) => kind === 'own').map((endpoint) => models.status(endpoint)),
      );
    },
  });
}

function checkName(name: string, endpoints: Endpoint[]): void {
  if (!NAME.test(name)) {
    const rule = msg`Use up to 64 letters, digits, dots, dashes and underscores`;
    throw CoppiceError.usage`That is no name for an endpoint. ${rule}.`;
  }
  const taken = endpoints.find((endpoint) => endpoint.name === name);
  if (!taken || (taken.kind === 'preset' && PRESETS.get(name)?.yieldsName)) return;
  throw taken.kind === 'own'
    ? CoppiceError.usage`"${name}" exists. Remove it first, or choose another name.`
    : CoppiceError.usage`"${name}" is built in. Choose another name.`;
}

export function unusedKeyName(name: string, { variables, settings }: Configuration): string {
  const stem = name.toUpperCase().replace(/\W/g, '_').replace(/^\d/, '_$&');
  const named = Object.values(settings.providers ?? {}).map(({ apiKeyEnv }) => apiKeyEnv);
  for (let number = 1; ; number++) {
    const keyName = `${stem}${number > 1 ? `_${number}` : ''}${OWN_KEY_SUFFIX}`;
    if (!variables.get(keyName) && !named.includes(keyName)) return keyName;
  }
}

/** The usual remedies point to settings that do not exist yet. */
function whyNot(error: unknown, { name, key, keyName, variables }: Endpoint): Words {
  const reworded = (words: Words): Words => {
    if (isPhrase(words)) return new Phrase(words.template, words.values.map(reworded));
    return words === addressSetting(name) ? msg`the address` : words;
  };
  if (!(error instanceof ModelError) || error.failure !== 'key') return reworded(wordsOf(error));
  if (key) return msg`The server refused the key.`;
  if (keyName) return msg`Set ${keyName} in the environment or in ${variables.file}.`;
  return msg`The server wants a key. Give one in the window, or name its variable with --key-env.`;
}

/** A default model that is gone would stop every run. */
async function forgetModelsOf(name: string, engine: EngineApi): Promise<void> {
  const configuration = await configurationFor({}, engine);
  if (engine.models.endpoints(configuration).some((endpoint) => endpoint.name === name)) return;
  const { model, models = [] } = configuration.settings;
  const { settingsFile } = engine.home;
  const kept = models.filter((each) => !each.startsWith(`${name}/`));
  if (model?.startsWith(`${name}/`)) await saveSetting(settingsFile, ['model'], undefined);
  if (kept.length < models.length) await saveSetting(settingsFile, ['models'], kept);
}
