import type { Command } from '../../core/commands';
import { askAside } from '../../core/side-request';
import { CoppiceError, joined, msg } from '../../core/text/phrase';
import {
  configurationFor,
  refreshWatchedSessions,
  type EngineApi,
  type Feature,
} from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import type { Workspace } from '../../engine/workspace/workspace';
import { loadConfiguration } from '../../platform/config/configuration';
import { checkKey, removeKey, saveKey } from '../../platform/config/keys';
import { readSettingsFile, saveSetting } from '../../platform/config/settings-file';
import { Keychain } from '../../platform/secrets/keychain';
import type { Endpoint } from '../../providers/adapter';
import type { Freshness } from '../../providers/answers';
import { completedName } from '../../providers/names';
import { ollamaAddress } from '../../providers/ollama-address';
import { listingOf } from '../../providers/status';
import { providerCommands } from './contract';
import { endpointRoutes, unusedKeyName } from './endpoint-handlers';
import { loginRoutes } from './login-handlers';

const REFRESH = '--refresh';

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
      const endpoint = models.endpoint(provider, configuration);
      // An endpoint that was added without a key gets a variable for it now.
      const { providers: own } = (await readSettingsFile(home.settingsFile)).settings;
      const isFirst = endpoint.kind === 'own' && !endpoint.keyName && own?.[provider] !== undefined;
      const keyName = isFirst ? unusedKeyName(provider, configuration) : savedKeyName(endpoint);
      const { providers } = configuration.settings;
      const named = { ...providers, [provider]: { ...providers?.[provider], apiKeyEnv: keyName } };
      const settings = { ...configuration.settings, ...(isFirst && { providers: named }) };
      const variables = configuration.variables.with(keyName, key);
      const withKey = models.endpoint(provider, { ...configuration, settings, variables });
      const status = await models.status(withKey);
      if (status.state === 'key_refused')
        throw CoppiceError.failed`${provider} refused that key. Check that it is whole and active.`;
      await saveKey(home, environment, keyName, key);
      if (isFirst)
        await saveSetting(home.settingsFile, ['providers', provider, 'apiKeyEnv'], keyName);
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
      const providers = models.every((each) => each.includes('/'))
        ? []
        : await engine.models.statuses(await configurationFor({}, engine));
      const others = models.filter((each) => completedName(each, providers) !== model);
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

function modelCommand(workspace: Workspace): Command {
  async function list(freshness: Freshness) {
    const configuration = await workspace.reloadConfiguration();
    const providers = await workspace.engine.models.statuses(configuration, freshness);
    return listingOf(providers, configuration.settings);
  }

  return {
    name: 'model',
    description: msg`Change the model`,
    argumentHint: `[model | ${REFRESH}]`,

    async complete(_typed, { session }) {
      const { models } = await list('any');
      return models.map(({ name, favourite, contextWindow, tools }) => {
        const notes = [
          name === session.info().model && msg`current`,
          favourite && msg`favourite`,
          tools === false && msg`cannot call tools`,
          contextWindow && msg`${contextWindow.toLocaleString()} tokens`,
        ];
        return { value: name, description: joined(notes.filter(Boolean), ' · ') || undefined };
      });
    },

    async run(argument, { session }) {
      if (argument && argument !== REFRESH) return void (await session.choose({ model: argument }));
      const problems = argument ? (await list('new')).problems : [];
      for (const { problem } of problems) session.notify(problem, 'warning');
      return { action: { type: 'compose', text: '/model ' } };
    },
  };
}
