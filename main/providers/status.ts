// What the window and the command line are told about providers and their models.
import { ModelError } from '../core/models';
import { wordsOf, type Words } from '../core/text/phrase';
import type { KeySource } from '../platform/config/keys';
import type { Api, ServiceName, Settings } from '../platform/config/schema';
import type { Endpoint, ModelFacts } from './adapter';
import type { Freshness } from './answers';
import { hasCredentials, type Discovery } from './discovery';
import { completedName } from './names';
import { KEY_NAMES, PRESETS } from './services';

export interface ProviderStatus {
  name: string;
  api: Api | 'plugin';
  /** `own` is one that the settings add. `plan` takes a sign-in in place of a key. */
  kind: Endpoint['kind'] | 'plugin';
  service?: ServiceName;
  /** One of the many providers that are offered in a list until they are set up. */
  isListed?: boolean;
  baseUrl?: string;
  keyName?: string;
  /** Where its key is kept. The key itself is never told. */
  keySource?: KeySource;
  state: 'ready' | 'needs_key' | 'needs_address' | 'key_refused' | 'failed';
  problem?: Words;
  /** The model to take by default comes first, and those that cannot call tools last. */
  models: (Pick<ModelFacts, 'id' | 'tools' | 'contextWindow' | 'presetWindow' | 'isCloud'> & {
    favourite?: boolean;
  })[];
}

interface OfferedModel {
  /** `provider/model`. */
  name: string;
  favourite: boolean;
  /** `null` if the provider does not say. */
  tools: boolean | null;
  contextWindow: number | null;
}

export interface ModelListing {
  /** Favourites first. */
  models: OfferedModel[];
  /** Of the providers that are set up, and gave no list. */
  problems: { provider: string; problem: Words }[];
}

export async function statusOf(
  given: Endpoint,
  discovery: Discovery,
  freshness: Freshness,
): Promise<ProviderStatus> {
  const { name, kind, service, keyName, variables } = given;
  const keySource = keyName === undefined ? undefined : variables.sourceOf(keyName);
  const key = kind === 'plan' ? {} : { keyName, keySource };
  const about = ({ api, baseUrl }: Endpoint) => ({ name, api, kind, service, baseUrl, ...key });
  if (!(await hasCredentials(given))) {
    const isListed = kind === 'preset' && PRESETS.get(name)?.yieldsName;
    return { ...about(given), models: [], isListed, state: 'needs_key' };
  }
  try {
    const endpoint = await discovery.detect(given, freshness);
    const rank = ({ id, tools }: ModelFacts) =>
      id === endpoint.preferredModel ? 0 : tools === false ? 2 : 1;
    const listed = await discovery.list(endpoint, freshness);
    const described = await Promise.all(
      listed
        .filter(({ hidden }) => !hidden)
        .map(async (model) => (await discovery.describe(endpoint, model.id, freshness)) ?? model),
    );
    const models = described
      .toSorted((a, b) => rank(a) - rank(b))
      .map(({ id, tools, contextWindow, presetWindow, isCloud }) => ({
        id,
        tools,
        contextWindow,
        presetWindow,
        isCloud,
      }));
    return { ...about(endpoint), models, state: 'ready' };
  } catch (error) {
    const refused = error instanceof ModelError && error.failure === 'key';
    const state = refused ? 'key_refused' : 'failed';
    return { ...about(given), models: [], state, problem: wordsOf(error) };
  }
}

/** The built-in providers that have no address until the user gives one. */
export function unconnected(endpoints: Endpoint[]): ProviderStatus[] {
  return [...PRESETS]
    .filter(([name]) => !endpoints.some((endpoint) => endpoint.name === name))
    .map(([name, { api, service, usualAddress: baseUrl }]) => ({
      name,
      api,
      kind: 'preset',
      service,
      isListed: true,
      baseUrl,
      keyName: KEY_NAMES.get(name),
      state: 'needs_address',
      models: [],
    }));
}

export function listingOf(providers: ProviderStatus[], settings: Settings): ModelListing {
  // Ollama is always looked for, and most who lack it do not miss it.
  const isMissed = (name: string) =>
    name !== 'ollama' || settings.providers?.ollama || settings.model?.startsWith('ollama/');
  return {
    models: offeredModels(
      providers,
      (settings.models ?? []).map((name) => completedName(name, providers)),
    ),
    problems: providers.flatMap(({ name, problem }) =>
      problem && isMissed(name) ? [{ provider: name, problem }] : [],
    ),
  };
}

/** The favourites in their order, even those that no list has, then the rest. */
function offeredModels(providers: ProviderStatus[], favourites: string[]): OfferedModel[] {
  const offered = new Map<string, OfferedModel>(
    favourites.map((name) => [name, { name, favourite: true, tools: null, contextWindow: null }]),
  );
  for (const provider of providers) {
    for (const { id, tools = null, contextWindow = null } of provider.models) {
      const name = `${provider.name}/${id}`;
      offered.set(name, { name, favourite: favourites.includes(name), tools, contextWindow });
    }
  }
  return [...offered.values()];
}
