import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { Variables } from '../platform/config/keys';
import type { Api } from '../platform/config/schema';
import { apiAddress, modelFacts, type Adapter, type Endpoint, type ModelFacts } from './adapter';
import { Answers, type Freshness, type Question } from './answers';
import { detectApi } from './detection';
import { listPlanModels } from './plan';
import { withServerWindows } from './server-windows';

const factsList = z.array(modelFacts);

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

/** For a moment in which there is nothing else to do. A failure is left for the request to report. */
export function preloadAdapter(api: string): void {
  loadAdapter(api as Api).catch(() => undefined);
}

export async function hasCredentials(endpoint: Endpoint): Promise<boolean> {
  return !endpoint.keyName || Boolean(endpoint.key) || hasAnthropicLogin(endpoint);
}

/** Asks providers which API they speak and which models they have. All throw ModelErrors. */
export class Discovery {
  readonly #answers = new Answers();

  /** The endpoint with the API that it really speaks. */
  async detect(endpoint: Endpoint, freshness: Freshness): Promise<Endpoint> {
    if (!endpoint.needsDetection) return endpoint;
    const ask = (signal: AbortSignal) => detectApi(endpoint, signal);
    const question = { endpoint, topic: 'api', schema: apiAddress, ask };
    return endpoint.speaking(await this.#answers.get(question, freshness));
  }

  list(endpoint: Endpoint, freshness: Freshness): Promise<ModelFacts[]> {
    return this.#answers.get(listing(endpoint), freshness);
  }

  knownList(endpoint: Endpoint): Promise<ModelFacts[] | undefined> {
    return this.#answers.peek(listing(endpoint));
  }

  forgetList(endpoint: Endpoint): Promise<void> {
    return this.#answers.forget(listing(endpoint));
  }

  /** Ollama's list holds only names. `undefined` if there is nothing more to learn. */
  async describe(endpoint: Endpoint, id: string, freshness: Freshness) {
    if (endpoint.api !== 'ollama') return undefined;
    const { describeModel } = await import('./ollama');
    const question: Question<ModelFacts> = {
      endpoint,
      topic: `model ${id}`,
      schema: modelFacts,
      ask: (signal) => describeModel(endpoint, id, signal),
    };
    return this.#answers
      .get(question, freshness === 'any' ? 'recent' : freshness)
      .catch(() => undefined);
  }

  close(): Promise<void> {
    return this.#answers.close();
  }
}

function listing(endpoint: Endpoint): Question<ModelFacts[]> {
  return {
    endpoint,
    topic: 'models',
    schema: factsList,
    prepare: () => loadAdapter(endpoint.api),
    async ask(signal) {
      if (endpoint.kind === 'plan') return listPlanModels(endpoint, signal);
      const adapter = await loadAdapter(endpoint.api);
      return withServerWindows(await adapter.list(endpoint, signal), endpoint, signal);
    },
    isPassing: (models) =>
      endpoint.api === 'ollama' || models.length === 0 || models.some((each) => each.windowVaries),
  };
}

/** Whether Anthropic's SDK has a login of its own to use. Answered without loading the SDK. */
async function hasAnthropicLogin({ api, official, variables }: Endpoint): Promise<boolean> {
  if (api !== 'anthropic' || !official) return false;
  const named = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_PROFILE', 'ANTHROPIC_FEDERATION_RULE_ID'];
  if (named.some((name) => variables.isFromEnvironment(name))) return true;
  const folder = anthropicConfigFolder(variables);
  if (!folder) return false;
  const profiles = await readdir(join(folder, 'configs')).catch(() => []);
  return profiles.some((name) => name.endsWith('.json'));
}

function anthropicConfigFolder(variables: Variables): string | undefined {
  const under = (name: string, ...parts: string[]) => {
    const base = variables.get(name);
    return base && join(base, ...parts);
  };
  const usual =
    process.platform === 'win32'
      ? under('APPDATA', 'Anthropic')
      : (under('XDG_CONFIG_HOME', 'anthropic') ?? under('HOME', '.config', 'anthropic'));
  return variables.get('ANTHROPIC_CONFIG_DIR') ?? usual;
}
