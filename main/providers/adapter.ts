import * as z from 'zod';
import { THINKING_LEVELS, type ModelRequest, type StreamEvent } from '../core/models';
import type { Home } from '../platform/config/home';
import type { Variables } from '../platform/config/keys';
import { APIS, type Api, type ServiceName } from '../platform/config/schema';
import type { Fetch } from '../platform/network/network';
import type { Dialect } from './dialects';

/** A provider, with all that is needed to call it. */
export interface Endpoint {
  name: string;
  api: Api;
  /** The known service behind the address. */
  service: ServiceName | undefined;
  /** `undefined` leaves it to the SDK. */
  baseUrl: string | undefined;
  keyName: string | undefined;
  key: string | undefined;
  headers: Record<string, string>;
  /** The SDK maker's own service, which alone gets the SDK's login and environment headers. */
  official: boolean;
  /** The model to take when none is set. */
  preferredModel: string | undefined;
  /** `own` is one that the settings add. `plan` takes a sign-in in place of a key. */
  kind: 'own' | 'preset' | 'plan';
  /** The settings give only its address, so `api` is a guess. */
  needsDetection: boolean;
  home: Home;
  variables: Variables;
  fetch: Fetch;
  /** The same provider, through another API. */
  speaking(address: ApiAddress): Endpoint;
}

export const apiAddress = z.object({ api: z.enum(APIS), baseUrl: z.string() });
export type ApiAddress = z.infer<typeof apiAddress>;

/** What a provider says about a model. `undefined` is "not known". */
export const modelFacts = z
  .object({
    /** What a deployment of that name runs. */
    baseModel: z.string(),
    /** The APIs that the model is served through, where a provider has several. */
    apis: z.array(z.enum(APIS)),
    /** Usable, but not offered. */
    hidden: z.boolean(),
    contextWindow: z.number().positive(),
    /** The window is what the server was started with, so it may be another tomorrow. */
    windowVaries: z.boolean(),
    /** The `num_ctx` of its Modelfile. */
    presetWindow: z.number().positive(),
    /** Ollama passes its requests on to Ollama's own service. */
    isCloud: z.boolean(),
    maxOutputTokens: z.number().positive(),
    images: z.boolean(),
    /** It takes PDFs. */
    documents: z.boolean(),
    tools: z.boolean(),
    searchesWeb: z.boolean(),
    thinking: z.enum(['none', 'levels', 'budget']),
    /** The levels that the model takes. */
    efforts: z.array(z.enum(THINKING_LEVELS)),
    /** How its thinking is turned down as far as it goes. */
    lowestThinking: z.enum(['disabled', 'between_tools']),
  })
  .partial()
  .extend({ id: z.string() });
export type ModelFacts = z.infer<typeof modelFacts>;

export interface ModelCall {
  endpoint: Endpoint;
  model: ModelFacts & { contextWindow: number; maxOutputTokens: number };
  dialect: Dialect;
  /** Its messages have passed `acceptableHistory`. */
  request: ModelRequest;
  signal: AbortSignal;
}

export interface Adapter {
  stream(call: ModelCall): AsyncIterable<StreamEvent>;
  list(endpoint: Endpoint, signal: AbortSignal): Promise<ModelFacts[]>;
}

/** Unsets the headers that an SDK would take from the environment and send to any address. */
export function withoutEnvironmentHeaders(variable: string): Record<string, null> {
  const lines = (process.env[variable] ?? '').split('\n').filter((line) => line.includes(':'));
  return Object.fromEntries(lines.map((line) => [line.slice(0, line.indexOf(':')).trim(), null]));
}
