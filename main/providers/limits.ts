import type { Variables } from '../platform/config/keys';
import type { Settings } from '../platform/config/schema';
import type { Endpoint, ModelCall, ModelFacts } from './adapter';
import { tabulatedModel } from './price-table';
import { SERVICES } from './services';

export type Override = NonNullable<Settings['modelOverrides']>[string];

const ASSUMED_WINDOW = 128_000;
// A window costs memory on the user's own machine, so the model's maximum is not the default.
const DEFAULT_OLLAMA_WINDOW = 16_384;
const ASSUMED_OUTPUT = 32_000;
const LARGEST_OUTPUT = 64_000;

/** The user's word, then the provider's, then the price table's, then an assumption. */
export async function withLimits(
  facts: ModelFacts,
  endpoint: Endpoint,
  override: Override = {},
): Promise<ModelCall['model']> {
  const contextWindow =
    windowInUse(facts, endpoint, override) ?? (await tabulatedWindow(facts, endpoint));
  return {
    ...facts,
    contextWindow,
    maxOutputTokens: override.maxOutputTokens ?? outputLimit(contextWindow, facts.maxOutputTokens),
    images: override.images ?? facts.images,
    documents: takesDocuments(facts, endpoint, override),
  };
}

/** Servers that copy an API seldom copy this part, so unless one says so, only its maker is trusted to. */
function takesDocuments(facts: ModelFacts, { api, official }: Endpoint, override: Override) {
  if (api === 'ollama') return false;
  const seesImages = override.images ?? facts.images ?? true;
  return override.documents ?? (seesImages && (facts.documents ?? official));
}

export function outputLimit(contextWindow: number, allowed = ASSUMED_OUTPUT): number {
  return Math.min(allowed, LARGEST_OUTPUT, contextWindow >> 2);
}

/** `undefined` if neither the user nor the provider says. */
export function windowInUse(
  facts: ModelFacts,
  endpoint: Pick<Endpoint, 'api' | 'variables'>,
  override: Override = {},
): number | undefined {
  if (endpoint.api !== 'ollama') return override.contextWindow ?? facts.contextWindow;
  const usual = facts.isCloud
    ? facts.contextWindow
    : (askedWindow(facts, endpoint.variables) ?? DEFAULT_OLLAMA_WINDOW);
  const wanted = override.contextWindow ?? usual;
  return wanted && Math.min(wanted, facts.contextWindow ?? Infinity);
}

/** What the user has told Ollama, in the order in which Ollama itself weighs it. */
export function askedWindow(
  { presetWindow }: Pick<ModelFacts, 'presetWindow'>,
  variables: Variables,
): number | undefined {
  const named = (name: string) => Number.parseInt(variables.get(name) ?? '', 10);
  return [named('OLLAMA_NUM_CTX'), presetWindow ?? 0, named('OLLAMA_CONTEXT_LENGTH')].find(
    (tokens) => tokens > 0,
  );
}

async function tabulatedWindow({ id, baseModel = id }: ModelFacts, { service }: Endpoint) {
  const providerId = service && SERVICES[service].prices;
  const own = providerId ? await tabulatedModel({ id: baseModel, providerId }) : undefined;
  return own?.window ?? (await tabulatedModel({ id: baseModel }))?.window ?? ASSUMED_WINDOW;
}
