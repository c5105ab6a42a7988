import { loadConfiguration } from '../../config/configuration';
import { checkKey, removeKey, saveKey } from '../../config/keys';
import { saveSetting } from '../../config/settings-file';
import { CoppiceError } from '../../core/errors';
import type { Endpoint } from '../../providers/adapter';
import { ollamaAddress } from '../../providers/ollama-address';
import { Keychain } from '../../secrets/keychain';
import type { providerCommands } from '../contract/providers';
import type { CommandHandlers, Request } from './types';

export const providerHandlers: CommandHandlers<typeof providerCommands> = {
  async 'provider/list'({ sessionId, refresh }, request) {
    if (refresh) Keychain.forgetAnswers();
    const configuration = await configurationFor(sessionId, request);
    const statuses = await request.models.statuses(configuration, { refresh });
    if (refresh) refreshWatchedSessions(request);
    return statuses;
  },

  async 'provider/saveKey'({ provider, key: typed, sessionId }, request) {
    const { home, environment, models } = request;
    const key = typed.trim();
    checkKey(key);
    const configuration = await configurationFor(sessionId, request);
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
    const saved = await configurationFor(sessionId, request);
    refreshWatchedSessions(request);
    return { ...status, keySource: saved.variables.sourceOf(keyName) };
  },

  async 'provider/removeKey'({ provider, sessionId }, request) {
    const { home, environment, models } = request;
    const endpoint = models.endpoint(provider, await configurationFor(sessionId, request));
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
};

async function configurationFor(sessionId: string | undefined, request: Request) {
  if (!sessionId) return loadConfiguration(request.home, request.environment);
  return (await request.sessions.get(sessionId)).workspace.reloadConfiguration();
}

/** The variable under which Coppice keeps the provider's key. */
function savedKeyName({ name, keyName, variables }: Endpoint): string {
  if (!keyName) throw new CoppiceError('usage', `${name} takes no key.`);
  if (!variables.isFromEnvironment(keyName)) return keyName;
  const problem = `${keyName} is set in the environment, which wins over a saved key.`;
  throw new CoppiceError('usage', `${problem} Change or unset it there, and restart Coppice.`);
}

export function refreshWatchedSessions({ sessions }: Request): void {
  for (const session of sessions.loaded.values()) {
    if (session.feed.events.size > 0) void session.refreshModel();
  }
}
