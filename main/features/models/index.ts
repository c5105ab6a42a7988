import { CoppiceError } from '../../core/errors';
import { askAside } from '../../core/side-request';
import { msg } from '../../core/text/phrase';
import { configurationFor, refreshWatchedSessions } from '../../engine/api/configuration';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import { loadConfiguration } from '../../platform/config/configuration';
import { checkKey, removeKey, saveKey } from '../../platform/config/keys';
import { readSettingsFile, saveSetting } from '../../platform/config/settings-file';
import { Keychain } from '../../platform/secrets/keychain';
import type { Endpoint } from '../../providers/adapter';
import { ollamaAddress } from '../../providers/ollama-address';
import { listingOf } from '../../providers/status';
import { modelCommand } from './command';
import { providerCommands } from './contract';
import { endpointRoutes } from './endpoint-handlers';
import { loginRoutes } from './login-handlers';

/** A local model may have to be loaded first. */
const TEST_MINUTES = 3;

export function createModels(engine: EngineApi): Feature {
  const { home, environment, models } = engine;

  const commands = commandRoutes(providerCommands, {
    async 'provider/list'({ sessionId, refresh }) {
      if (refresh) Keychain.forgetAnswers();
      const configuration = await configurationFor({ sessionId }, engine);
      const statuses = await models.statuses(configuration, refresh ? 'new' : 'any');
      if (refresh) refreshWatchedSessions(engine);
      return statuses;
    },

    async 'provider/saveKey'({ provider, key: typed, sessionId }) {
      const key = typed.trim();
      checkKey(key);
      const configuration = await configurationFor({ sessionId }, engine);
      const keyName = savedKeyName(models.endpoint(provider, configuration));
      const variables = configuration.variables.with(keyName, key);
      const status = await models.status(
        models.endpoint(provider, { ...configuration, variables }),
      );
      if (status.state === 'key_refused')
        throw CoppiceError.failed`${provider} refused that key. Check that it is whole and active.`;
      await saveKey(home, environment, keyName, key);
      const saved = await configurationFor({ sessionId }, engine);
      refreshWatchedSessions(engine);
      return { ...status, keySource: saved.variables.sourceOf(keyName) };
    },

    async 'provider/removeKey'({ provider, sessionId }) {
      const endpoint = models.endpoint(provider, await configurationFor({ sessionId }, engine));
      await removeKey(home, environment, savedKeyName(endpoint));
      refreshWatchedSessions(engine);
    },

    async 'provider/saveOllamaAddress'({ address }) {
      const baseUrl = ollamaAddress(address);
      if (!URL.canParse(baseUrl)) throw CoppiceError.usage`"${address}" is not an address.`;
      const endpoint = models.endpoint('ollama', await loadConfiguration(home, environment));
      const status = await models.status({ ...endpoint, baseUrl });
      if (status.problem) throw new CoppiceError('failed', status.problem);
      await saveSetting(home.settingsFile, ['providers', 'ollama', 'baseUrl'], baseUrl);
      refreshWatchedSessions(engine);
      return status;
    },

    async 'provider/saveDefaultModel'({ model }) {
      await saveSetting(home.settingsFile, ['model'], model);
      refreshWatchedSessions(engine);
    },

    async 'model/list'({ refresh, patient, ...scope }) {
      const configuration = await configurationFor(scope, engine);
      const freshness = refresh ? 'new' : patient ? 'recent' : 'any';
      const providers = await models.statuses(configuration, freshness);
      return listingOf(providers, configuration.settings);
    },

    async 'model/default'(scope) {
      return (await models.defaultName(await configurationFor(scope, engine))) ?? null;
    },

    async 'model/test'({ model: name, ...scope }) {
      const model = await models.resolve(name, await configurationFor(scope, engine));
      const [startedAt, signal] = [Date.now(), AbortSignal.timeout(TEST_MINUTES * 60_000)];
      const question = { system: 'Answer in one word.', text: 'Say OK.', longestAnswer: 200 };
      await askAside(model, { ...question, purpose: 'test', signal }, () => undefined).catch(
        (error: unknown) => {
          if (!signal.aborted) throw error;
          throw CoppiceError.failed`${name} gave no answer in ${TEST_MINUTES} minutes.`;
        },
      );
      return { milliseconds: Date.now() - startedAt };
    },

    async 'model/favourite'({ model, favourite }) {
      const { models = [] } = (await readSettingsFile(home.settingsFile)).settings;
      const others = models.filter((each) => each !== model);
      await saveSetting(home.settingsFile, ['models'], favourite ? [...others, model] : others);
    },
  });

  return {
    name: 'models',
    commands: { ...commands, ...endpointRoutes(engine), ...loginRoutes(engine) },
    plugin: (api, workspace) => api.registerCommand(modelCommand(workspace)),
  };
}

/** The variable under which Coppice keeps the provider's key. */
function savedKeyName({ name, kind, keyName, variables }: Endpoint): string {
  if (!keyName || kind === 'plan') throw CoppiceError.usage`${name} takes no key.`;
  if (!variables.isFromEnvironment(keyName)) return keyName;
  const problem = msg`${keyName} is set in the environment, which wins over a saved key.`;
  throw CoppiceError.usage`${problem} Change or unset it there, and restart Coppice.`;
}
