// The services that Coppice knows by name, and the providers that are built in for them.
import type { Variables } from '../platform/config/keys';
import {
  SERVICE_NAMES,
  type Api,
  type ProviderSettings,
  type ServiceName,
} from '../platform/config/schema';
import { BUILT_IN_KEY_NAMES } from '../platform/secrets/known-keys';
import { ollamaAddress } from './ollama-address';

export interface Service {
  api: Api;
  /** Tells the service by the host of an address. */
  host?: RegExp;
  /** Without one, the user gives it. For Anthropic, the SDK does. */
  address?: (variables: Variables) => string | undefined;
  /** The address that Connect starts with. */
  usualAddress?: string;
  /** The model to take when none is set. */
  preferredModel?: string;
  /** Its name in the price table. */
  prices?: string;
  /** Those of its listed models that hold no conversation. */
  otherModels?: RegExp;
  /** Its list says which API each model takes. Where it does not, these names do. */
  severalApis?: [model: RegExp, api: Api][];
  /** The SDK maker's own service, which alone gets the SDK's login and environment headers. */
  official?: boolean;
  /** Settings that give its name an address make that an endpoint of the user's own. */
  yieldsName?: boolean;
}

const compatible = (address: string) =>
  ({ api: 'openai-chat', address: () => address, yieldsName: true }) as const;

/** With no model set, the first that can be used is taken, so the order is the user's concern too. */
export const SERVICES: Record<ServiceName, Service> = {
  anthropic: {
    api: 'anthropic',
    host: /^api\.anthropic\.com$/,
    address: (variables) => variables.get('ANTHROPIC_BASE_URL'),
    preferredModel: 'claude-sonnet-5-6',
    prices: 'anthropic',
    official: true,
  },
  openai: {
    api: 'openai-responses',
    host: /(^|\.)api\.openai\.com$/,
    address: (variables) => variables.get('OPENAI_BASE_URL') ?? 'https://api.openai.com/v1',
    preferredModel: 'gpt-6.2-sol',
    prices: 'openai',
    official: true,
  },
  openrouter: {
    api: 'openai-chat',
    host: /(^|\.)openrouter\.ai$/,
    address: () => 'https://openrouter.ai/api/v1',
    preferredModel: 'openrouter/auto',
    prices: 'openrouter',
  },
  commandcode: {
    api: 'openai-chat',
    host: /^api\.commandcode\.ai$/,
    address: () => 'https://api.commandcode.ai/provider/v1',
    preferredModel: 'claude-sonnet-5-5',
    severalApis: [[/^claude/, 'anthropic']],
  },
  'openai-codex': {
    api: 'openai-responses',
    address: () => 'https://chatgpt.com/backend-api/codex',
    preferredModel: 'gpt-6.1-sol',
  },
  ollama: { api: 'ollama', address: (variables) => ollamaAddress(variables.get('OLLAMA_HOST')) },
  gemini: {
    ...compatible('https://generativelanguage.googleapis.com/v1beta/openai'),
    host: /^generativelanguage\.googleapis\.com$/,
    preferredModel: 'gemini-3.8-flash',
    prices: 'google',
    otherModels: /^(?!gemini|gemma)|embedding|tts|image|audio|live/,
  },
  deepseek: {
    ...compatible('https://api.deepseek.com'),
    host: /^api\.deepseek\.com$/,
    preferredModel: 'deepseek-v4-pro',
    prices: 'deepseek',
  },
  mistral: {
    ...compatible('https://api.mistral.ai/v1'),
    host: /\.mistral\.ai$/,
    preferredModel: 'mistral-medium-latest',
    prices: 'mistral',
  },
  xai: {
    ...compatible('https://api.x.ai/v1'),
    host: /(^|\.)api\.x\.ai$/,
    preferredModel: 'grok-4.7',
    prices: 'x-ai',
    otherModels: /image|imagine|voice|multi-agent/,
  },
  groq: {
    ...compatible('https://api.groq.com/openai/v1'),
    host: /^api\.groq\.com$/,
    preferredModel: 'openai/gpt-oss-120b',
    prices: 'groq',
    otherModels: /whisper|orpheus|tts|guard|compound/,
  },
  moonshot: {
    ...compatible('https://api.moonshot.ai/v1'),
    host: /^api\.moonshot\.(ai|cn)$/,
    preferredModel: 'kimi-k3',
    prices: 'moonshotai',
  },
  azure: {
    api: 'openai-responses',
    host: /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/,
    address: (variables) => azureAddress(variables.get('AZURE_OPENAI_ENDPOINT') ?? ''),
    prices: 'azure',
    severalApis: [[/^(deepseek|grok|kimi|llama|mistral|phi)/i, 'openai-chat']],
    otherModels: /embedding|whisper|tts|dall-e|image|sora|realtime|transcribe/,
    yieldsName: true,
  },
  lmstudio: { api: 'openai-chat', usualAddress: 'http://localhost:1234', yieldsName: true },
};

/** By the name of the provider. OpenAI has a second, for its older API. */
export const PRESETS = new Map<string, Service & { service: ServiceName }>(
  SERVICE_NAMES.flatMap((service) => {
    const preset = { ...SERVICES[service], service };
    const older = { ...preset, api: 'openai-chat' as const, preferredModel: undefined };
    return Object.entries({
      [service]: preset,
      ...(service === 'openai' && { 'openai-chat': older }),
    });
  }),
);

/** The variable that holds a built-in provider's key. */
export const KEY_NAMES = new Map(Object.entries(BUILT_IN_KEY_NAMES));

/** The preset that these settings adjust, unless they replace it. */
export function presetOf(name: string, configured: ProviderSettings = {}) {
  const preset = PRESETS.get(name);
  return preset?.yieldsName && configured.baseUrl ? undefined : preset;
}

/** The user's word, then the address, then the provider's name. */
export function serviceOf(
  name: string,
  configured: ProviderSettings = {},
): ServiceName | undefined {
  return configured.service ?? serviceAt(configured.baseUrl) ?? presetOf(name, configured)?.service;
}

export function serviceAt(address = ''): ServiceName | undefined {
  const host = URL.canParse(address) ? new URL(address).hostname : '';
  return SERVICE_NAMES.find((name) => SERVICES[name].host?.test(host));
}

/** Azure's portal shows several addresses for one resource. All lead to this one. */
export function azureAddress(shown: string): string | undefined {
  if (!URL.canParse(shown)) return undefined;
  const { origin, pathname } = new URL(shown);
  return `${origin}${pathname.replace(/\/(openai|api\/projects|models)(\/.*)?$|\/+$/, '')}/openai/v1`;
}
