import type { Api } from '../config/schema';
import { ModelError } from '../core/models';
import type { Adapter, Endpoint, ModelFacts } from './adapter';
import { hasAnthropicLogin } from './anthropic-login';
import { explainFailure } from './failures';

const LOOKUP_TIMEOUT_MS = 5000;
const FRESH_FOR_MS = 10 * 60_000;

/** The SDKs are slow to load, so each is loaded when it is first needed. */
export async function loadAdapter(api: Api): Promise<Adapter> {
  switch (api) {
    case 'anthropic':
      return (await import('./anthropic')).anthropic;
    case 'openai-chat':
      return (await import('./openai-chat')).openaiChat;
    case 'openai-responses':
      return (await import('./openai-responses')).openaiResponses;
    case 'ollama':
      return (await import('./ollama')).ollama;
  }
}

export async function hasCredentials(endpoint: Endpoint): Promise<boolean> {
  return !endpoint.keyName || Boolean(endpoint.key) || hasAnthropicLogin(endpoint);
}

/** Asks providers about their models, and remembers the answers for a while. */
export class Discovery {
  readonly #answers = new Map<string, { at: number; value: Promise<unknown> }>();

  forget(): void {
    this.#answers.clear();
  }

  /** Throws a ModelError. */
  list(endpoint: Endpoint): Promise<ModelFacts[]> {
    return this.#ask(endpoint, '', (adapter, signal) => adapter.list(endpoint, signal));
  }

  /** `undefined` if the provider cannot say. The request that follows will report why. */
  async describe(endpoint: Endpoint, id: string): Promise<ModelFacts | undefined> {
    const lookUp = async (adapter: Adapter, signal: AbortSignal) =>
      adapter.describe
        ? adapter.describe(endpoint, id, signal)
        : (await this.list(endpoint)).find((model) => model.id === id);
    return this.#ask(endpoint, id, lookUp).catch(() => undefined);
  }

  #ask<T>(
    endpoint: Endpoint,
    modelId: string,
    question: (adapter: Adapter, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const key = JSON.stringify([endpoint.api, endpoint.baseUrl, endpoint.key, modelId]);
    const known = this.#answers.get(key);
    if (known && Date.now() - known.at < FRESH_FOR_MS) return known.value as Promise<T>;

    const value = loadAdapter(endpoint.api).then(async (adapter) => {
      const signal = AbortSignal.timeout(LOOKUP_TIMEOUT_MS);
      try {
        return await question(adapter, signal);
      } catch (error) {
        this.#answers.delete(key);
        if (signal.aborted) throw new ModelError('unreachable', `${endpoint.name} did not answer.`);
        throw explainFailure(error, endpoint, modelId);
      }
    });
    this.#answers.set(key, { at: Date.now(), value });
    return value;
  }
}
