import type { Environment } from '../config/home';
import type { Variables } from '../config/keys';
import type { Settings } from '../config/schema';
import { Masker } from './masking';

/**
 * Every key that this process has seen. It is shared, and only grows: a key is as secret in another
 * project, and after it has been replaced.
 */
export const knownKeys = new Masker();

export const BUILT_IN_KEY_NAMES = {
  anthropic: 'ANTHROPIC_API_KEY',
  openai: 'OPENAI_API_KEY',
  'openai-chat': 'OPENAI_API_KEY',
  openrouter: 'OPENROUTER_API_KEY',
  commandcode: 'CMD_API_KEY',
  'openai-codex': 'COPPICE_CHATGPT_ACCESS_TOKEN',
  gemini: 'GEMINI_API_KEY',
  deepseek: 'DEEPSEEK_API_KEY',
  mistral: 'MISTRAL_API_KEY',
  xai: 'XAI_API_KEY',
  groq: 'GROQ_API_KEY',
  moonshot: 'MOONSHOT_API_KEY',
  azure: 'AZURE_OPENAI_API_KEY',
};
export const REFRESH_TOKEN_NAME = 'COPPICE_CHATGPT_REFRESH_TOKEN';

const SDK_KEY_NAMES = ['ANTHROPIC_AUTH_TOKEN', 'OPENAI_ADMIN_KEY'];
const SDK_HEADER_NAMES = ['ANTHROPIC_CUSTOM_HEADERS', 'OPENAI_CUSTOM_HEADERS'];
export const SOUNDS_SECRET = /(key|token|secret|password|auth|authorization|cookie|credentials?)$/i;

interface KeySources {
  layers: { settings: Settings }[];
  variables: Variables;
}

export function learnKeys(sources: KeySources): void {
  const { variables } = sources;
  const saved = variables.savedNames.filter((name) => SOUNDS_SECRET.test(name));
  for (const name of [...keyNames(sources), ...saved]) {
    for (const value of variables.everyValue(name)) knownKeys.learn(name, value);
  }
  const sdkHeaders = SDK_HEADER_NAMES.flatMap((name) => [
    ...(variables.get(name) ?? '').matchAll(/^([^:\n]+):(.*)/gm),
  ]).map(([, name = '', value = '']) => [name.trim(), value] as const);
  const ownHeaders = providersIn(sources).flatMap(({ headers = {} }) => Object.entries(headers));
  for (const [name, value] of [...ownHeaders, ...sdkHeaders]) {
    if (SOUNDS_SECRET.test(name)) knownKeys.learn(name, value.trim().replace(/^\w+ +/, ''));
  }
}

/** What the processes of an agent inherit: no key, under its own name or another. */
export function withoutKeys(environment: Environment, sources: KeySources): Environment {
  // Names are the same in any letter case on Windows.
  const names = [...keyNames(sources), ...SDK_HEADER_NAMES].map((name) => name.toUpperCase());
  const kept = Object.entries(environment).filter(
    ([name, value = '']) => !names.includes(name.toUpperCase()) && !knownKeys.isKey(value.trim()),
  );
  return Object.fromEntries(kept);
}

function keyNames(sources: KeySources): string[] {
  const own = providersIn(sources).flatMap(({ apiKeyEnv }) => apiKeyEnv ?? []);
  return [...own, ...Object.values(BUILT_IN_KEY_NAMES), REFRESH_TOKEN_NAME, ...SDK_KEY_NAMES];
}

/** Layer by layer, since a key that a stronger layer has replaced is still a key. */
function providersIn({ layers }: KeySources) {
  return layers.flatMap(({ settings }) => Object.values(settings.providers ?? {}));
}
