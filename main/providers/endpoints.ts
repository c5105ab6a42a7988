import type { Configuration } from '../config/configuration';
import type { Variables } from '../config/keys';
import type { ProviderSettings } from '../config/schema';
import type { Network } from '../network/network';
import type { Endpoint } from './adapter';
import { ollamaAddress } from './ollama-address';

type Preset = ProviderSettings & { preferredModel?: string; official?: boolean };

function presets(variables: Variables): Map<string, Preset> {
  const openai = {
    baseUrl: variables.get('OPENAI_BASE_URL') ?? 'https://api.openai.com/v1',
    apiKeyEnv: 'OPENAI_API_KEY',
    official: true,
  };
  return new Map(
    Object.entries<Preset>({
      anthropic: {
        api: 'anthropic',
        baseUrl: variables.get('ANTHROPIC_BASE_URL'),
        apiKeyEnv: 'ANTHROPIC_API_KEY',
        preferredModel: 'claude-sonnet-5-6',
        official: true,
      },
      openai: { ...openai, api: 'openai-responses', preferredModel: 'gpt-6.2-sol' },
      'openai-chat': { ...openai, api: 'openai-chat' },
      openrouter: {
        api: 'openai-chat',
        baseUrl: 'https://openrouter.ai/api/v1',
        apiKeyEnv: 'OPENROUTER_API_KEY',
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
    const { api = 'openai-chat', baseUrl, apiKeyEnv, official = false } = provider;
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
      fetch: network.fetchFor(configuration, { patient: api === 'ollama' }),
    };
  });
}
