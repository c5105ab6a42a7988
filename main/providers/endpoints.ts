import type { Configuration } from '../config/configuration';
import type { Variables } from '../config/keys';
import type { ProviderSettings } from '../config/schema';
import type { Network } from '../network/network';
import { BUILT_IN_KEY_NAMES } from '../secrets/known-keys';
import type { Endpoint } from './adapter';
import { ollamaAddress } from './ollama-address';
import { withinProvider } from './redirects';

type Preset = ProviderSettings & { preferredModel?: string; official?: boolean };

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
      ollama: { api: 'ollama', baseUrl: ollamaAddress(variables.get('OLLAMA_HOST')) },
    }),
  );
}

/** The user's own providers, then the built-in ones, which settings may adjust. */
export function endpointsOf(configuration: Configuration, network: Network): Endpoint[] {
  const { settings, variables } = configuration;
  const builtIn = presets(variables);
  const configured = new Map(Object.entries(settings.providers ?? {}));
  const own = [...configured.keys()].filter((name) => !builtIn.has(name));

  return [...own, ...builtIn.keys()].flatMap((name) => {
    const provider: Preset = { ...builtIn.get(name), ...configured.get(name) };
    const { api = 'openai-chat', baseUrl, apiKeyEnv } = provider;
    const official = isStillOfficial(builtIn.get(name), provider);
    // With no address an SDK would fall back on its maker's service, and send it the user's code.
    if (!baseUrl && !official) return [];
    return {
      name,
      api,
      baseUrl: baseUrl?.replace(/\/+$/, ''),
      keyName: apiKeyEnv,
      key: apiKeyEnv && variables.get(apiKeyEnv),
      headers: provider.headers ?? {},
      official,
      preferredModel: provider.preferredModel,
      variables,
      fetch: withinProvider(network.fetchFor(configuration, { patient: api === 'ollama' }), name),
    };
  });
}

/** Given another maker's API, or an address and a key of its own, only its name is built in. */
function isStillOfficial(preset: Preset | undefined, provider: Preset): boolean {
  const maker = ({ api }: Preset) => api?.split('-')[0];
  if (!preset?.official || maker(preset) !== maker(provider)) return false;
  return provider.baseUrl === preset.baseUrl || provider.apiKeyEnv === preset.apiKeyEnv;
}
