// The bundled table of prices and windows: genai-prices, and the models that are newer than it.
import type { ModelInfo, PriceOptions, Provider } from '@pydantic/genai-prices';
import { NO_USAGE, type Usage } from '../core/messages';

export type LookUp = { id: string } & Pick<PriceOptions, 'providerId' | 'providerApiUrl'>;

/** US dollars for a million tokens. */
type Prices = [input: number, output: number, cacheRead: number, cacheWrite?: number];

/** Above this many tokens in a prompt, OpenAI charges twice for them, and half more for the reply. */
const LONG_PROMPT = 272_000;

/** From models.dev, December 2026. A row can go once genai-prices has it. */
const NEWER: [maker: string, id: string, window: number, prices: Prices][] = [
  ['anthropic', 'claude-sonnet-5-6', 1_000_000, [2, 10, 0.1, 2.5]],
  ['anthropic', 'claude-opus-5-6', 1_000_000, [4, 20, 0.2, 5]],
  ['anthropic', 'claude-fable-5-2', 1_000_000, [8, 40, 0.2, 10]],
  ['openai', 'gpt-6.1-terra', 1_050_000, [1, 5, 0.05, 1.25]],
  ['openai', 'gpt-6.2-sol', 1_050_000, [2, 10, 0.1, 2.5]],
  ['openai', 'gpt-6.2-astra', 1_050_000, [8, 40, 0.4, 10]],
  ['openai', 'gpt-6.3-astra', 1_050_000, [8, 40, 0.4, 10]],
  ['google', 'gemini-4-carbon', 1_048_576, [4, 20, 0.2]],
  ['google', 'gemini-4-neon', 1_048_576, [3, 15, 0.15]],
  ['google', 'gemini-4-hydrogen', 1_048_576, [1.5, 7.5, 0.075]],
  ['moonshotai', 'kimi-k3.1-pro', 1_048_576, [2, 10, 0.2]],
];

/** `undefined` if the table lacks the model, and a `cost` of `undefined` if it lacks its price. */
export async function tabulatedModel({ id, ...options }: LookUp, usage: Usage = NO_USAGE) {
  const { calcPrice } = await import('@pydantic/genai-prices');
  const counts = {
    input_tokens: usage.input + usage.cacheRead + usage.cacheWrite,
    cache_read_tokens: usage.cacheRead,
    cache_write_tokens: usage.cacheWrite,
    output_tokens: usage.output,
  };
  try {
    const newer = options.providerApiUrl ? undefined : newerModel(id, options.providerId);
    const found = calcPrice(counts, id, newer ? { provider: newer } : options);
    if (!found) return undefined;
    const hasPrice = Object.keys(found.model_price).length > 0;
    return { window: found.model.context_window, cost: hasPrice ? found.total_price : undefined };
  } catch {
    // It refuses counts that do not add up, which a gateway may report.
    return undefined;
  }
}

function newerModel(id: string, providerId: string | undefined): Provider | undefined {
  const undated = id.replace(/-(\d{8}|\d{4}-\d\d-\d\d)$/, '');
  const seller = providerId === 'azure' ? 'openai' : providerId;
  const row = NEWER.find(([maker, name]) => name === undated && (seller ?? maker) === maker);
  if (!row) return undefined;
  const [maker, , context_window, [input, output, cacheRead, cacheWrite = input]] = row;
  const rising = (base: number, factor: number) =>
    maker === 'openai' ? { base, tiers: [{ start: LONG_PROMPT, price: base * factor }] } : base;
  const prices: ModelInfo['prices'] = {
    input_mtok: rising(input, 2),
    output_mtok: rising(output, 1.5),
    cache_read_mtok: rising(cacheRead, 2),
    cache_write_mtok: rising(cacheWrite, 2),
  };
  const models = [{ id, match: { equals: id }, context_window, prices }];
  return { id: maker, name: maker, api_pattern: '', models };
}
