import { ModelError, type Model, type ModelRequest, type StreamEvent } from '../core/models';
import { CoppiceError, msg, sentences } from '../core/text/phrase';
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
import { completedName, namesOf, nearNames, overrideOf } from './names';
import { Negotiation } from './negotiation';
import { pluginModel, pluginStatus } from './plugin-models';
import { PRESETS } from './services';
import { statusOf, unconnected, type ProviderStatus } from './status';

/** Finds models by name, and tells which providers can be used. */
export class Models {
  readonly network = new Network();
  readonly #discovery = new Discovery();
  readonly login = new Login(this.network);

  /** Throws unless the name starts with a provider, or has no slash and only one provider has it. */
  async resolve(named: string, configuration: Configuration): Promise<Model> {
    const name = await this.#withProvider(named, configuration);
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
    const override = overrideOf(configuration.settings, name);
    const facts = await lookUpModel(this.#discovery, provider, id, override);
    const endpoint = routed(provider, facts);
    const model = await withLimits(facts, endpoint, override);
    const own = configuration.settings.providers?.[given.name]?.dialect ?? {};
    const negotiation = new Negotiation({ endpoint, model }, overlay(own, override?.dialect));
    const unmetered: Model = {
      name,
      api: endpoint.api,
      images: model.images ?? true,
      documents: model.documents,
      searchesWeb: negotiation.searchesWeb,
      contextWindow: model.contextWindow,
      maxOutputTokens: model.maxOutputTokens,
      stream: (asked, signal) => this.#stream(provider, negotiation, masked(asked), signal),
    };
    return metered(unmetered, configuration);
  }

  /**
   * What someone has just typed, with its provider if only one has the model. Here an id may hold a
   * slash. What cannot be completed stays as it is, for `resolve` to explain.
   */
  async fullName(typed: string, configuration: Configuration): Promise<string> {
    if (this.#startsWithProvider(typed, configuration)) return typed;
    const [only = typed, other] = (await this.#search(typed, configuration)).names;
    return other ? typed : only;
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
    const { model: named } = configuration.settings;
    if (named) return named.includes('/') ? named : this.fullName(named, configuration);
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
    const { settings } = configuration;
    const ofPlugins = [...(configuration.pluginProviders?.().values() ?? [])].map(pluginStatus);
    const endpoints = this.endpoints(configuration);
    const ofEndpoints = endpoints.map(async (endpoint) => {
      const status = await statusOf(endpoint, this.#discovery, freshness);
      const models = status.models.map((model) => {
        const name = `${endpoint.name}/${model.id}`;
        const server = { ...endpoint, api: status.api as Api };
        const contextWindow = windowInUse(model, server, overrideOf(settings, name));
        return { ...model, contextWindow };
      });
      return { ...status, models };
    });
    const all: ProviderStatus[] = await Promise.all([...ofEndpoints, ...ofPlugins]);
    const favourites = (settings.models ?? []).map((name) => completedName(name, all));
    const marked = all.map((provider) => ({
      ...provider,
      models: provider.models.map((model) => ({
        ...model,
        favourite: favourites.includes(`${provider.name}/${model.id}`),
      })),
    }));
    return [...marked, ...unconnected(endpoints)];
  }

  /** Asks the provider now. */
  status(endpoint: Endpoint): Promise<ProviderStatus> {
    return statusOf(endpoint, this.#discovery, 'new');
  }

  async close(): Promise<void> {
    await Promise.all([this.#discovery.close(), this.login.close()]);
    await this.network.close();
  }

  #startsWithProvider(name: string, configuration: Configuration): boolean {
    const providers = [
      ...Object.keys(configuration.settings.providers ?? {}),
      ...PRESETS.keys(),
      ...(configuration.pluginProviders?.().keys() ?? []),
    ];
    return providers.some((provider) => name.startsWith(`${provider}/`));
  }

  async #withProvider(name: string, configuration: Configuration): Promise<string> {
    if (this.#startsWithProvider(name, configuration)) return name;
    if (name.includes('/')) {
      // A session whose provider has been removed must not move to another that lists its name.
      const names = namesOf(name, await this.statuses(configuration));
      if (names.length === 0) return name;
      throw CoppiceError.usage`There is no provider "${name.split('/')[0]}". Did you mean ${names.join(', ')}?`;
    }
    const { names, providers } = await this.#search(name, configuration);
    const [only, other] = names;
    if (other)
      throw CoppiceError.usage`Several providers have "${name}". Name one: ${names.join(', ')}.`;
    if (only) return only;
    throw unlisted(name, providers);
  }

  /** The lists that are at hand may be older than the model. */
  async #search(id: string, configuration: Configuration) {
    const lookIn = (providers: ProviderStatus[]) => ({ providers, names: namesOf(id, providers) });
    const known = lookIn(await this.statuses(configuration));
    return known.names.length > 0 ? known : lookIn(await this.statuses(configuration, 'new'));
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

function unlisted(id: string, providers: ProviderStatus[]): CoppiceError {
  const names = providers.flatMap(({ name, models }) => models.map((each) => `${name}/${each.id}`));
  const near = nearNames(id, names);
  const silent = providers.flatMap(({ name, problem }) => (problem ? name : []));
  return new CoppiceError(
    'usage',
    sentences(
      msg`No provider lists a model "${id}".`,
      ...(silent.length > 0 ? [msg`No list came from ${silent.join(', ')}.`] : []),
      near.length > 0
        ? msg`Did you mean ${near.join(', ')}?`
        : msg`Write PROVIDER/MODEL, or see "coppice models".`,
    ),
  );
}

/** A conversation was masked as it was logged. Side requests, which offer no tools, were not. */
function masked(request: ModelRequest): ModelRequest {
  if (request.tools.length === 0) return knownKeys.maskAll(request);
  return { ...request, system: knownKeys.maskAll(request.system) };
}
