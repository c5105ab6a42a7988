// The models of a provider that a plugin has registered.
import { isObject } from '../core/json';
import { ModelError, type Model } from '../core/models';
import type { PluginProvider } from '../core/plugin';
import { CoppiceError, msg, wordsOf } from '../core/text/phrase';
import type { Settings } from '../platform/config/schema';
import { knownKeys } from '../platform/secrets/known-keys';
import { acceptableHistory } from './history';
import { overrideOf } from './names';
import type { ProviderStatus } from './status';

const API = 'plugin';

export async function pluginModel(
  provider: PluginProvider,
  id: string,
  settings: Settings,
): Promise<Model> {
  const name = `${provider.name}/${id}`;
  const offered = await provider.models();
  const found = offered.find((model) => model.id === id);
  if (!found) {
    const ids = offered.slice(0, 10).map((model) => model.id);
    throw CoppiceError.usage`${provider.name} has no model "${id}". It has: ${ids.join(', ')}.`;
  }
  const facts = { ...found, ...overrideOf(settings, name) };
  const { contextWindow, maxOutputTokens = contextWindow >> 2, images = false } = facts;
  if (!(contextWindow > 0))
    throw CoppiceError.usage`${provider.name}/${id} states no contextWindow.`;
  const target = { name, api: API, images };
  return {
    ...target,
    contextWindow,
    maxOutputTokens,
    async *stream(asked, signal) {
      const masked = knownKeys.maskAll(asked);
      try {
        const messages = acceptableHistory(masked, target);
        yield* provider.stream(id, { ...masked, messages }, signal);
      } catch (error) {
        const failure = isObject(error) && error.transient === true ? 'transient' : 'rejected';
        throw new ModelError(failure, msg`${provider.name} failed: ${wordsOf(error)}`);
      }
    },
  };
}

export async function pluginStatus(provider: PluginProvider): Promise<ProviderStatus> {
  const common = { name: provider.name, api: API, kind: 'plugin' } as const;
  try {
    const models = (await provider.models()).map(({ id, contextWindow }) => ({
      id,
      contextWindow,
    }));
    return { ...common, state: 'ready', models };
  } catch (error) {
    return { ...common, state: 'failed', problem: wordsOf(error), models: [] };
  }
}
