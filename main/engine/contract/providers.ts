import * as z from 'zod';
import { modelName } from '../../config/schema';
import type { ProviderStatus } from '../../providers/models';
import { define, id } from './define';

const provider = z.string().min(1).max(200);

export const providerCommands = {
  /** With a session, its project's settings count too. */
  'provider/list': define<ProviderStatus[]>()('owner', {
    sessionId: z.optional(id),
    refresh: z.optional(z.boolean()),
  }),
  /** Tries the key first, and does not save one that is refused. */
  'provider/saveKey': define<ProviderStatus>()('owner', {
    provider,
    key: z.string().max(4096),
    sessionId: z.optional(id),
  }),
  /** Removes it from the keychain and from `.env`. */
  'provider/removeKey': define()('owner', { provider, sessionId: z.optional(id) }),
  /** Tries the address first, and saves it only if Ollama answers there. */
  'provider/saveOllamaAddress': define<ProviderStatus>()('owner', {
    address: z.string().max(2048),
  }),
  'provider/saveDefaultModel': define()('owner', { model: modelName }),
};
