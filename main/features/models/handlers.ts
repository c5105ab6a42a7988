import { CoppiceError } from '../../core/errors';
import { askAside } from '../../core/side-request';
import type { CommandHandlers } from '../../engine/api/feature';
import { configurationFor, refreshWatchedSessions } from '../../engine/workspace/configuration';
import { loadConfiguration } from '../../platform/config/configuration';
import { checkKey, removeKey, saveKey } from '../../platform/config/keys';
import { readSettingsFile, saveSetting } from '../../platform/config/settings-file';
import { Keychain } from '../../platform/secrets/keychain';
import type { Endpoint } from '../../providers/adapter';
import { ollamaAddress } from '../../providers/ollama-address';
import { listingOf } from '../../providers/status';
import type { providerCommands } from './contract';
import { endpointHandlers } from './endpoint-handlers';
import { loginHandlers } from './login-handlers';

export { refreshWatchedSessions };

/** A local model may have to be loaded first. */
const TEST_MINUTES = 3;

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

  async 'model/default'(scope, request) {
    return (await request.models.defaultName(await configurationFor(scope, request))) ?? null;
  },

  async 'model/test'({ model: name, ...scope }, request) {
    const model = await request.models.resolve(name, await configurationFor(scope, request));
    const [startedAt, signal] = [Date.now(), AbortSignal.timeout(TEST_MINUTES * 60_000)];
    const question = { system: 'Answer in one word.', text: 'Say OK.', longestAnswer: 200 };
    await askAside(model, { ...question, purpose: 'test', signal }, () => undefined).catch(
      (error: unknown) => {
        if (!signal.aborted) throw error;
        throw new CoppiceError('failed', `${name} gave no answer in ${TEST_MINUTES} minutes.`);
      },
    );
    return { milliseconds: Date.now() - startedAt };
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
