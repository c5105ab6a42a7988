import type { Configuration } from '../config/configuration';
import type { KeySource } from '../config/keys';
import { CoppiceError, messageOf } from '../core/errors';
import { ModelError, type Model, type StreamEvent, type ThinkingLevel } from '../core/models';
import { Network } from '../network/network';
import { knownKeys } from '../secrets/known-keys';
import type { Endpoint, ModelCall, ModelFacts } from './adapter';
import { Discovery, hasCredentials, loadAdapter } from './discovery';
import { endpointsOf } from './endpoints';
import { explainFailure, missingKeyMessage } from './failures';
import { acceptableHistory } from './history';
import { withLimits } from './limits';

export interface ProviderStatus {
  name: string;
  api: string;
  baseUrl?: string;
  keyName?: string;
  /** Where its key is kept. The key itself is never told. */
  keySource?: KeySource;
  state: 'ready' | 'needs_key' | 'key_refused' | 'failed';
  problem?: string;
  /** The one to take by default comes first, and those that cannot call tools last. */
  models: { id: string; tools?: boolean }[];
}

/** What to try when a level is refused. After these, the choice is left to the provider. */
const NEXT_LEVEL: Partial<Record<ThinkingLevel, ThinkingLevel>> = {
  max: 'xhigh',
  xhigh: 'high',
  off: 'low',
};

/** Finds models by name, and tells which providers can be used. */
export class Models {
  readonly #network = new Network();
  readonly #discovery = new Discovery();
  /** `provider/model level` for each level that a model has refused. */
  readonly #refusedLevels = new Set<string>();

  async resolve(name: string, configuration: Configuration): Promise<Model> {
    const slash = name.indexOf('/');
    const id = name.slice(slash + 1);
    if (slash < 1 || !id) {
      const example = 'such as ollama/qwen3-coder';
      throw new CoppiceError('usage', `"${name}" is no model. Write PROVIDER/MODEL, ${example}.`);
    }
    const endpoint = this.endpoint(name.slice(0, slash), configuration);
    if (!(await hasCredentials(endpoint))) {
      throw new CoppiceError('no_model', missingKeyMessage(endpoint));
    }
    const override = configuration.settings.modelOverrides?.[name];
    const knownEnough = endpoint.api.startsWith('openai') && override?.contextWindow;
    const facts = knownEnough ? undefined : await this.#discovery.describe(endpoint, id);
    const model = await withLimits(facts ?? { id }, endpoint, override);
    const target = { name, api: endpoint.api, images: model.images ?? true };
    return {
      ...target,
      contextWindow: model.contextWindow,
      maxOutputTokens: model.maxOutputTokens,
      stream: (given, signal) => {
        // A conversation was masked as it was logged. Side requests, which offer no tools, were not.
        const request =
          given.tools.length === 0
            ? knownKeys.maskAll(given)
            : { ...given, system: knownKeys.maskAll(given.system) };
        const messages = acceptableHistory(request, target);
        return this.#stream(name, { endpoint, model, request: { ...request, messages }, signal });
      },
    };
  }

  endpoint(name: string, configuration: Configuration): Endpoint {
    const endpoints = endpointsOf(configuration, this.#network);
    const found = endpoints.find((endpoint) => endpoint.name === name);
    if (found) return found;
    const known = endpoints.map((endpoint) => endpoint.name).join(', ');
    throw new CoppiceError(
      'usage',
      `There is no provider "${name}". Use one of ${known}, or give "providers.${name}" ` +
        'an api and a baseUrl in the settings.',
    );
  }

  /** The model in the settings, else that of the first provider that can be used. */
  async defaultName(configuration: Configuration): Promise<string | undefined> {
    if (configuration.settings.model) return configuration.settings.model;
    for (const endpoint of endpointsOf(configuration, this.#network)) {
      const { state, models } = await this.status(endpoint);
      // With a key at hand, a failure is better reported by the request than passed over.
      const fallback = state === 'needs_key' ? undefined : endpoint.preferredModel;
      const id = models.find((model) => model.tools !== false)?.id ?? fallback;
      if (id) return `${endpoint.name}/${id}`;
    }
    return undefined;
  }

  statuses(configuration: Configuration, { refresh = false } = {}): Promise<ProviderStatus[]> {
    if (refresh) this.#discovery.forget();
    return Promise.all(endpointsOf(configuration, this.#network).map((each) => this.status(each)));
  }

  async status(endpoint: Endpoint): Promise<ProviderStatus> {
    const { name, api, baseUrl, keyName, variables } = endpoint;
    const keySource = keyName === undefined ? undefined : variables.sourceOf(keyName);
    const common = { name, api, baseUrl, keyName, keySource, models: [] };
    if (!(await hasCredentials(endpoint))) return { ...common, state: 'needs_key' };
    try {
      const rank = ({ id, tools }: ModelFacts) =>
        id === endpoint.preferredModel ? 0 : tools === false ? 2 : 1;
      const models = (await this.#modelsOf(endpoint)).toSorted((a, b) => rank(a) - rank(b));
      return { ...common, state: 'ready', models: models.map(({ id, tools }) => ({ id, tools })) };
    } catch (error) {
      const refused = error instanceof ModelError && error.failure === 'key';
      return { ...common, state: refused ? 'key_refused' : 'failed', problem: messageOf(error) };
    }
  }

  close(): Promise<void> {
    return this.#network.close();
  }

  async #modelsOf(endpoint: Endpoint): Promise<ModelFacts[]> {
    const listed = await this.#discovery.list(endpoint);
    if (endpoint.api !== 'ollama') return listed;
    const describe = async (model: ModelFacts) =>
      (await this.#discovery.describe(endpoint, model.id)) ?? model;
    return Promise.all(listed.map(describe));
  }

  async *#stream(name: string, call: ModelCall): AsyncGenerator<StreamEvent> {
    const adapter = await loadAdapter(call.endpoint.api);
    const refused = new Set<string>();
    for (let thinking = call.request.thinking; ; thinking = NEXT_LEVEL[thinking]) {
      if (thinking && this.#refusedLevels.has(`${name} ${thinking}`)) continue;
      try {
        yield* adapter.stream({ ...call, request: { ...call.request, thinking } });
        if (refused.size === 0) return;
        // Only now is it certain that the level was what the provider objected to.
        for (const level of refused) this.#refusedLevels.add(`${name} ${level}`);
        const used = thinking ? `"${thinking}"` : 'its own default';
        const text = `${name} does not take the effort "${call.request.thinking}", and uses ${used}.`;
        yield { type: 'notice', text };
        return;
      } catch (error) {
        const failure = explainFailure(error, call.endpoint, call.model.id);
        if (failure.failure !== 'thinking' || !thinking) throw failure;
        refused.add(thinking);
      }
    }
  }
}
