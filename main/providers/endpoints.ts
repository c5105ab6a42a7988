import type { Configuration } from '../platform/config/configuration';
import type { ProviderSettings } from '../platform/config/schema';
import type { Network } from '../platform/network/network';
import type { Endpoint } from './adapter';
import type { Login } from './login/login';
import { PLAN_PROVIDER, signedIn } from './plan';
import { withinProvider } from './redirects';
import { KEY_NAMES, presetOf, PRESETS, serviceAt, serviceOf, SERVICES } from './services';

type Provider = ProviderSettings & Pick<Endpoint, 'name' | 'official' | 'kind' | 'preferredModel'>;

/** What reaching a provider takes. */
export interface Connections {
  network: Network;
  login: Login;
}

/** The user's own providers, then the built-in ones, which settings may adjust. */
export function endpointsOf(configuration: Configuration, connections: Connections): Endpoint[] {
  const configured = new Map(Object.entries(configuration.settings.providers ?? {}));
  const own = [...configured].filter(([name, settings]) => !presetOf(name, settings));
  return [...new Set([...own.map(([name]) => name), ...PRESETS.keys()])].flatMap((name) => {
    const provider = providerNamed(name, configured.get(name) ?? {}, configuration);
    // With no address an SDK would fall back on its maker's service, and send it the user's code.
    if (!provider.baseUrl && !provider.official) return [];
    return endpointFrom(provider, configuration, connections);
  });
}

function providerNamed(
  name: string,
  configured: ProviderSettings,
  { variables }: Configuration,
): Provider {
  const preset = presetOf(name, configured);
  const apiKeyEnv = KEY_NAMES.get(name);
  const service = serviceOf(name, configured);
  if (!preset) {
    // A service's key goes to that service alone, whatever an endpoint is called.
    const isSet = service === name && apiKeyEnv && variables.get(apiKeyEnv);
    const key = { apiKeyEnv: configured.apiKeyEnv ?? (isSet ? apiKeyEnv : undefined) };
    const preferredModel = service && SERVICES[service].preferredModel;
    return { ...configured, ...key, name, service, preferredModel, official: false, kind: 'own' };
  }
  const builtIn = { api: preset.api, baseUrl: preset.address?.(variables), apiKeyEnv };
  const provider = { ...builtIn, ...configured };
  const official = preset.official === true && isStillOfficial(builtIn, provider);
  return {
    ...provider,
    name,
    official,
    service:
      preset.official && !official ? (configured.service ?? serviceAt(provider.baseUrl)) : service,
    preferredModel: preset.preferredModel,
    kind: name === PLAN_PROVIDER && provider.apiKeyEnv === apiKeyEnv ? 'plan' : 'preset',
  };
}

function endpointFrom(
  provider: Provider,
  configuration: Configuration,
  connections: Connections,
): Endpoint {
  const { name, kind, official, service, api = 'openai-chat', baseUrl, apiKeyEnv } = provider;
  const { home, variables } = configuration;
  const manner = { patient: api === 'ollama' || service === 'lmstudio', plain: true };
  const fetch = withinProvider(connections.network.fetchFor(configuration, manner), name);
  return {
    name,
    api,
    service,
    baseUrl: baseUrl?.replace(/\/+$/, ''),
    keyName: apiKeyEnv,
    key: apiKeyEnv && variables.get(apiKeyEnv),
    headers: provider.headers ?? {},
    official,
    preferredModel: provider.preferredModel,
    kind,
    needsDetection: provider.api === undefined,
    home,
    variables,
    fetch: kind === 'plan' ? signedIn(fetch, connections.login, configuration) : fetch,
    speaking: (address) => endpointFrom({ ...provider, ...address }, configuration, connections),
  };
}

/** Given another maker's API, or an address and a key of its own, only its name is built in. */
function isStillOfficial(builtIn: ProviderSettings, provider: ProviderSettings): boolean {
  const maker = ({ api }: ProviderSettings) => api?.split('-')[0];
  if (maker(builtIn) !== maker(provider)) return false;
  return provider.baseUrl === builtIn.baseUrl || provider.apiKeyEnv === builtIn.apiKeyEnv;
}
