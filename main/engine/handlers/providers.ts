import { loadConfiguration } from '../../config/configuration';
import { checkKey, removeKey, saveKey } from '../../config/keys';
import { readSettingsFile, saveSetting } from '../../config/settings-file';
import { CoppiceError } from '../../core/errors';
import type { Endpoint } from '../../providers/adapter';
import { ollamaAddress } from '../../providers/ollama-address';
import { listingOf } from '../../providers/status';
import { Keychain } from '../../secrets/keychain';
import type { providerCommands } from '../contract/providers';
import { configurationFor, refreshWatchedSessions } from './configuration';
import { endpointHandlers } from './endpoints';
import { loginHandlers } from './login';
import type { CommandHandlers } from './types';

export { refreshWatchedSessions };

export const providerHandlers: CommandHandlers<typeof providerCommands> = {
  ...endpointHandlers,
  ...loginHandlers,

  async 'provider/list'({ sessionId, refresh }, request) {
    if (refresh) Keychain.forgetAnswers();
    const configuration = await configurationFor({ sessionId }, request);
    const statuses = await request.models.statuses(configuration, refresh ? 'new' : 'any');
    if (refresh) refreshWatchedSessions(request);
    return statuses;
  },

  async 'provider/saveKey'({ provider, key: typed, sessionId }, request) {
    const { home, environment, models } = request;
    const key = typed.trim();
    checkKey(key);
    const configuration = await configurationFor({ sessionId }, request);
    const keyName = savedKeyName(models.endpoint(provider, configuration));
    const variables = configuration.variables.with(keyName, key);
    const status = await models.status(models.endpoint(provider, { ...configuration, variables }));
    if (status.state === 'key_refused') {
      throw new CoppiceError(
        'failed',
        `${provider} refused that key. Check that it is whole and active.`,
      );
    }
    await saveKey(home, environment, keyName, key);
    const saved = await configurationFor({ sessionId }, request);
    refreshWatchedSessions(request);
    return { ...status, keySource: saved.variables.sourceOf(keyName) };
  },

  async 'provider/removeKey'({ provider, sessionId }, request) {
    const { home, environment, models } = request;
    const endpoint = models.endpoint(provider, await configurationFor({ sessionId }, request));
    await removeKey(home, environment, savedKeyName(endpoint));
    refreshWatchedSessions(request);
  },

  async 'provider/saveOllamaAddress'({ address }, request) {
    const { home, environment, models } = request;
    const baseUrl = ollamaAddress(address);
    if (!URL.canParse(baseUrl)) throw new CoppiceError('usage', `"${address}" is not an address.`);
    const endpoint = models.endpoint('ollama', await loadConfiguration(home, environment));
    const status = await models.status({ ...endpoint, baseUrl });
    if (status.problem) throw new CoppiceError('failed', status.problem);
    await saveSetting(home.settingsFile, ['providers', 'ollama', 'baseUrl'], baseUrl);
    refreshWatchedSessions(request);
    return status;
  },

  async 'provider/saveDefaultModel'({ model }, request) {
    await saveSetting(request.home.settingsFile, ['model'], model);
    refreshWatchedSessions(request);
  },

  async 'model/list'({ refresh, patient, ...scope }, request) {
    const configuration = await configurationFor(scope, request);
    const freshness = refresh ? 'new' : patient ? 'recent' : 'any';
    const providers = await request.models.statuses(configuration, freshness);
    return listingOf(providers, configuration.settings);
  },

  async 'model/favourite'({ model, favourite }, { home }) {
    const { models = [] } = (await readSettingsFile(home.settingsFile)).settings;
    const others = models.filter((each) => each !== model);
    await saveSetting(home.settingsFile, ['models'], favourite ? [...others, model] : others);
  },
};

/** The variable under which Coppice keeps the provider's key. */
function savedKeyName({ name, kind, keyName, variables }: Endpoint): string {
  if (!keyName || kind === 'plan') throw new CoppiceError('usage', `${name} takes no key.`);
  if (!variables.isFromEnvironment(keyName)) return keyName;
  const problem = `${keyName} is set in the environment, which wins over a saved key.`;
  throw new CoppiceError('usage', `${problem} Change or unset it there, and restart Coppice.`);
}
