import { loadConfiguration } from '../../config/configuration';
import { checkKey, saveKey } from '../../config/keys';
import { saveSetting } from '../../config/settings-file';
import { CoppiceError } from '../../core/errors';
import { ollamaAddress } from '../../providers/ollama-address';
import type { providerCommands } from '../contract/providers';
import type { CommandHandlers, Request } from './types';

export const providerHandlers: CommandHandlers<typeof providerCommands> = {
  async 'provider/list'({ sessionId, refresh }, request) {
    const { home, environment, models, sessions } = request;
    const projectId = sessionId && (await sessions.get(sessionId)).workspace.projectId;
    const configuration = await loadConfiguration(home, environment, projectId);
    const statuses = await models.statuses(configuration, { refresh });
    if (refresh) refreshWatchedSessions(request);
    return statuses;
  },

  async 'provider/saveKey'({ provider, key: typed }, request) {
    const { home, environment, models } = request;
    const key = typed.trim();
    checkKey(key);
    const configuration = await loadConfiguration(home, environment);
    const { keyName } = models.endpoint(provider, configuration);
    if (!keyName) throw new CoppiceError('usage', `${provider} takes no key.`);
    if (configuration.variables.isFromEnvironment(keyName)) {
      const problem = `${keyName} is set in the environment, which wins over a saved key.`;
      throw new CoppiceError('usage', `${problem} Change or unset it there, and restart Coppice.`);
    }
    const variables = configuration.variables.with(keyName, key);
    const status = await models.status(models.endpoint(provider, { ...configuration, variables }));
    if (status.state === 'key_refused') {
      throw new CoppiceError(
        'failed',
        `${provider} refused that key. Check that it is whole and active.`,
      );
    }
    await saveKey(home.keysFile, keyName, key);
    refreshWatchedSessions(request);
    return status;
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

function refreshWatchedSessions({ sessions }: Request): void {
  for (const session of sessions.loaded.values()) {
    if (session.feed.events.size > 0) void session.refreshModel();
  }
}
