import type { Settings } from '../config/schema';
import type { Endpoint, ModelCall, ModelFacts } from './adapter';

type Override = NonNullable<Settings['modelOverrides']>[string];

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
  const contextWindow = windowInUse(facts, endpoint, override) ?? (await tabulatedWindow(facts.id));
  return {
    ...facts,
    contextWindow,
    maxOutputTokens: override.maxOutputTokens ?? outputLimit(contextWindow, facts.maxOutputTokens),
    images: override.images ?? facts.images,
  };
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
  const fromEnvironment = Number.parseInt(endpoint.variables.get('OLLAMA_NUM_CTX') ?? '', 10);
  const wanted = fromEnvironment > 0 ? fromEnvironment : DEFAULT_OLLAMA_WINDOW;
  return Math.min(override.contextWindow ?? wanted, facts.contextWindow ?? Infinity);
}

async function tabulatedWindow(id: string): Promise<number> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  return calcPrice({}, id)?.model.context_window ?? ASSUMED_WINDOW;
}
