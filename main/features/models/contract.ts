import * as z from 'zod';
import type { Words } from '../../core/text/phrase';
import { define, id, path } from '../../engine/api/define';
import { APIS, modelName, SERVICE_NAMES, variableName } from '../../platform/config/schema';
import type { QuotaWindow } from '../../providers/plan';
import type { ModelListing, ProviderStatus } from '../../providers/status';

export type { ModelListing, QuotaWindow };

export interface LoginStatus {
  signedIn: boolean;
  email: string | null;
  plan: string | null;
  quota: QuotaWindow[];
  /** Why the quota could not be read. */
  problem: Words | null;
}

/** Whose settings count besides the user's: a session's project, or the one in a folder. */
export const scope = { sessionId: z.optional(id), folder: z.optional(path) };

const provider = z.string().min(1).max(200);

export const providerCommands = {
  /** With a session, its project's settings count too. */
  'provider/list': define<ProviderStatus[]>()('owner', () => ({
    sessionId: z.optional(id),
    refresh: z.optional(z.boolean()),
  })),
  /** Tries the key first, and does not save one that is refused. */
  'provider/saveKey': define<ProviderStatus>()('owner', () => ({
    provider,
    key: z.string().max(4096),
    sessionId: z.optional(id),
  })),
  /** Removes it from the keychain and from `.env`. */
  'provider/removeKey': define()('owner', () => ({ provider, sessionId: z.optional(id) })),
  /** Tries the address first, and saves it only if Ollama answers there. */
  'provider/saveOllamaAddress': define<ProviderStatus>()('owner', () => ({
    address: z.string().max(2048),
  })),
  'provider/saveDefaultModel': define()('owner', { model: modelName }),

  /** Stale lists do, unless it is `patient`. With `refresh`, every provider is asked. */
  'model/list': define<ModelListing>()('owner', () => ({
    ...scope,
    refresh: z.optional(z.boolean()),
    patient: z.optional(z.boolean()),
  })),
  /** The model in the settings, else that of the first provider that can be used. */
  'model/default': define<string | null>()('owner', scope),
  /** Asks the model for one word, and tells how long that took. */
  'model/test': define<{ milliseconds: number }>()('owner', { ...scope, model: modelName }),
  'model/favourite': define()('owner', () => ({ model: modelName, favourite: z.boolean() })),
};

export const endpointCommands = {
  /** Without `api`, saves it only if the server tells which it speaks. */
  'endpoint/add': define<ProviderStatus>()('owner', () => ({
    name: provider,
    address: z.string().max(2048),
    api: z.optional(z.enum(APIS)),
    service: z.optional(z.enum(SERVICE_NAMES)),
    keyName: z.optional(variableName),
    key: z.optional(z.string().max(4096)),
  })),
  'endpoint/remove': define()('owner', { name: provider }),
  /** The endpoints that the settings add, as they answer now. */
  'endpoint/list': define<ProviderStatus[]>()('owner', scope),
};

export const loginCommands = {
  /** Unless it `isListening`, the address that the browser ends on must be pasted. */
  'login/start': define<{ url: string; isListening: boolean }>()('owner', {}),
  /** Answers when the sign-in that was started is over. */
  'login/wait': define()('owner', {}),
  'login/paste': define()('owner', () => ({ address: z.string().max(16_384) })),
  'login/cancel': define()('owner', {}),
  'login/status': define<LoginStatus>()('owner', {}),
  'login/logout': define()('owner', {}),
};
