import { ModelError, type Model, type ModelRequest, type StreamEvent } from '../core/models';
import { CoppiceError, msg } from '../core/text/phrase';
import type { Configuration } from '../platform/config/configuration';
import type { Api } from '../platform/config/schema';
import { Network } from '../platform/network/network';
import { knownKeys } from '../platform/secrets/known-keys';
import type { Endpoint } from './adapter';
import type { Freshness } from './answers';
import { overlay } from './dialects';
import { Discovery, hasCredentials } from './discovery';
import { endpointsOf } from './endpoints';
import { missingKeyMessage } from './failures';
import { windowInUse, withLimits } from './limits';
import { Login } from './login/login';
import { lookUpModel, routed } from './lookup';
import { metered } from './meter';
import { nearNames } from './names';
import { Negotiation } from './negotiation';
import { pluginModel, pluginStatus } from './plugin-models';
import { PRESETS } from './services';
import { statusOf, unconnected, type ProviderStatus } from './status';

/** Finds models by name, and tells which providers can be used. */
export class Models {
  readonly network = new Network();
  readonly #discovery = new Discovery();
  readonly login = new Login(this.network);

  async resolve(name: string, configuration: Configuration): Promise<Model> {
    const slash = name.indexOf('/');
    const id = name.slice(slash + 1);
    if (slash < 1 || !id)
      throw CoppiceError.usage`"${name}" is no model. Write PROVIDER/MODEL, such as ollama/qwen3-coder.`;
    const ofPlugin = configuration.pluginProviders?.().get(name.slice(0, slash));
    if (ofPlugin)
      return metered(await pluginModel(ofPlugin, id, configuration.settings), configuration);
    const given = this.endpoint(name.slice(0, slash), configuration);
    if (!(await hasCredentials(given)))
      throw new CoppiceError('no_model', missingKeyMessage(given));
    // A server that cannot be told is tried with the commonest API, and the request reports on it.
    const provider = await this.#discovery.detect(given, 'any').catch(() => given);
    const override = configuration.settings.modelOverrides?.[name];
    const facts = await lookUpModel(this.#discovery, provider, id, override);
    const endpoint = routed(provider, facts);
    const model = await withLimits(facts, endpoint, override);
    const own = configuration.settings.providers?.[given.name]?.dialect ?? {};
    const negotiation = new Negotiation({ endpoint, model }, overlay(own, override?.dialect));
    const unmetered: Model = {
      name,
      api: endpoint.api,
      images: model.images ?? true,
      contextWindow: model.contextWindow,
      maxOutputTokens: model.maxOutputTokens,
      stream: (asked, signal) => this.#stream(provider, negotiation, masked(asked), signal),
    };
    return metered(unmetered, configuration);
  }

  endpoints(configuration: Configuration): Endpoint[] {
    return endpointsOf(configuration, this);
  }

  endpoint(name: string, configuration: Configuration): Endpoint {
    const endpoints = this.endpoints(configuration);
    const found = endpoints.find((endpoint) => endpoint.name === name);
    if (found) return found;
    if (PRESETS.has(name)) {
      const remedy = msg`Press Connect in the window's settings, or run "coppice endpoint add ${name} ADDRESS".`;
      throw CoppiceError.usage`${name} is not connected. ${remedy}`;
    }
    const known = endpoints.map((endpoint) => endpoint.name);
    const [near] = nearNames(name, known);
    throw near
      ? CoppiceError.usage`There is no provider "${name}". Did you mean ${near}? Use one of ${known.join(', ')}, or add it with "coppice endpoint add".`
      : CoppiceError.usage`There is no provider "${name}". Use one of ${known.join(', ')}, or add it with "coppice endpoint add".`;
  }

  /** The endpoint with the API that it answers to now. Throws a ModelError. */
  detect(endpoint: Endpoint): Promise<Endpoint> {
    return this.#discovery.detect(endpoint, 'new');
  }

  /** The model in the settings, else that of the first provider that can be used. */
  async defaultName(configuration: Configuration): Promise<string | undefined> {
    if (configuration.settings.model) return configuration.settings.model;
    for (const endpoint of this.endpoints(configuration)) {
      const { state, models } = await statusOf(endpoint, this.#discovery, 'any');
      // With a key at hand, a failure is better reported by the request than passed over.
      const fallback = state === 'needs_key' ? undefined : endpoint.preferredModel;
      const id = models.find((model) => model.tools !== false)?.id ?? fallback;
      if (id) return `${endpoint.name}/${id}`;
    }
    return undefined;
  }

  /** With the windows that a run would have, and the favourites marked. */
  async statuses(
    configuration: Configuration,
    freshness: Freshness = 'any',
  ): Promise<ProviderStatus[]> {
    const { modelOverrides, models: favourites = [] } = configuration.settings;
    const ofPlugins = [...(configuration.pluginProviders?.().values() ?? [])].map(pluginStatus);
    const endpoints = this.endpoints(configuration);
    const ofEndpoints = endpoints.map(async (endpoint) => {
      const status = await statusOf(endpoint, this.#discovery, freshness);
      const models = status.models.map((model) => {
        const name = `${endpoint.name}/${model.id}`;
        const server = { ...endpoint, api: status.api as Api };
        const contextWindow = windowInUse(model, server, modelOverrides?.[name]);
        return { ...model, contextWindow, favourite: favourites.includes(name) };
      });
      return { ...status, models };
    });
    return [...(await Promise.all([...ofEndpoints, ...ofPlugins])), ...unconnected(endpoints)];
  }

  /** Asks the provider now. */
  status(endpoint: Endpoint): Promise<ProviderStatus> {
    return statusOf(endpoint, this.#discovery, 'new');
  }

  async close(): Promise<void> {
    await Promise.all([this.#discovery.close(), this.login.close()]);
    await this.network.close();
  }

  async *#stream(
    provider: Endpoint,
    negotiation: Negotiation,
    request: ModelRequest,
    signal: AbortSignal,
  ): AsyncGenerator<StreamEvent> {
    try {
      yield* negotiation.stream(request, signal);
    } catch (error) {
      const disprovesList =
        error instanceof ModelError && /^(key|unknown_model)$/.test(error.failure);
      if (disprovesList) await this.#discovery.forgetList(provider);
      throw error;
    }
  }
}

/** A conversation was masked as it was logged. Side requests, which offer no tools, were not. */
function masked(request: ModelRequest): ModelRequest {
  if (request.tools.length === 0) return knownKeys.maskAll(request);
  return { ...request, system: knownKeys.maskAll(request.system) };
}
