import type { Configuration } from '../config/configuration';
import type { Variables } from '../config/keys';
import type { ProviderSettings } from '../config/schema';
import type { Login } from '../login/login';
import type { Network } from '../network/network';
import { BUILT_IN_KEY_NAMES } from '../secrets/known-keys';
import type { Endpoint } from './adapter';
import { ollamaAddress } from './ollama-address';
import { PLAN_PROVIDER, signedIn } from './plan';
import { withinProvider } from './redirects';

type Preset = ProviderSettings & { preferredModel?: string; official?: boolean };

/** What reaching a provider takes. */
export interface Connections {
  network: Network;
  login: Login;
}

function presets(variables: Variables): Map<string, Preset> {
  const openai = {
    baseUrl: variables.get('OPENAI_BASE_URL') ?? 'https://api.openai.com/v1',
    apiKeyEnv: BUILT_IN_KEY_NAMES.openai,
    official: true,
  };
  return new Map(
    Object.entries<Preset>({
      anthropic: {
        api: 'anthropic',
        baseUrl: variables.get('ANTHROPIC_BASE_URL'),
        apiKeyEnv: BUILT_IN_KEY_NAMES.anthropic,
        preferredModel: 'claude-sonnet-5-6',
        official: true,
      },
      openai: { ...openai, api: 'openai-responses', preferredModel: 'gpt-6.2-sol' },
      'openai-chat': { ...openai, api: 'openai-chat' },
      openrouter: {
        api: 'openai-chat',
        baseUrl: 'https://openrouter.ai/api/v1',
        apiKeyEnv: BUILT_IN_KEY_NAMES.openrouter,
        preferredModel: 'openrouter/auto',
      },
      commandcode: {
        api: 'openai-chat',
        baseUrl: 'https://api.commandcode.ai/provider/v1',
        apiKeyEnv: BUILT_IN_KEY_NAMES.commandcode,
        preferredModel: 'claude-sonnet-5-5',
      },
      [PLAN_PROVIDER]: {
        api: 'openai-responses',
        baseUrl: 'https://chatgpt.com/backend-api/codex',
        apiKeyEnv: BUILT_IN_KEY_NAMES[PLAN_PROVIDER],
        preferredModel: 'gpt-6.1-sol',
      },
      ollama: { api: 'ollama', baseUrl: ollamaAddress(variables.get('OLLAMA_HOST')) },
    }),
  );
}

/** The user's own providers, then the built-in ones, which settings may adjust. */
export function endpointsOf(configuration: Configuration, connections: Connections): Endpoint[] {
  const builtIn = presets(configuration.variables);
  const configured = new Map(Object.entries(configuration.settings.providers ?? {}));
  const own = [...configured.keys()].filter((name) => !builtIn.has(name));

  return [...own, ...builtIn.keys()].flatMap((name) => {
    const preset = builtIn.get(name);
    const provider: Preset = { ...preset, ...configured.get(name) };
    const official = isStillOfficial(preset, provider);
    // With no address an SDK would fall back on its maker's service, and send it the user's code.
    if (!provider.baseUrl && !official) return [];
    const isPlan = name === PLAN_PROVIDER && provider.apiKeyEnv === preset?.apiKeyEnv;
    const kind = isPlan ? 'plan' : preset ? 'preset' : 'own';
    return endpointFrom({ ...provider, name, official, kind }, configuration, connections);
  });
}

function endpointFrom(
  provider: Preset & Pick<Endpoint, 'name' | 'official' | 'kind'>,
  configuration: Configuration,
  connections: Connections,
): Endpoint {
  const { name, kind, official, api = 'openai-chat', baseUrl, apiKeyEnv } = provider;
  const { home, variables } = configuration;
  const manner = { patient: api === 'ollama', plain: true };
  const fetch = withinProvider(connections.network.fetchFor(configuration, manner), name);
  return {
    name,
    api,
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
    speaking: (dialect) => endpointFrom({ ...provider, ...dialect }, configuration, connections),
  };
}

/** Given another maker's API, or an address and a key of its own, only its name is built in. */
function isStillOfficial(preset: Preset | undefined, provider: Preset): boolean {
  const maker = ({ api }: Preset) => api?.split('-')[0];
  if (!preset?.official || maker(preset) !== maker(provider)) return false;
  return provider.baseUrl === preset.baseUrl || provider.apiKeyEnv === preset.apiKeyEnv;
}
