import type { Configuration } from '../../config/configuration';
import type { Usage } from '../../core/messages';
import type { AgentSession } from '../session/agent-session';

const TOKENS_PER_PRICE = 1_000_000;
/** The providers that the price table knows under another name, or the same. */
const TABULATED: Record<string, string | undefined> = {
  anthropic: 'anthropic',
  openai: 'openai',
  'openai-chat': 'openai',
  openrouter: 'openrouter',
};

/** In US dollars. `null` if the price of a model that it has used is unknown. */
export function costOf({ journal, workspace }: AgentSession): Promise<number | null> {
  return costOfUsage(journal.reading.usageByModel, workspace.configuration.settings);
}

export async function costOfUsage(
  usageByModel: ReadonlyMap<string, Usage>,
  settings: Configuration['settings'],
): Promise<number | null> {
  let total = 0;
  for (const [model, usage] of [...usageByModel]) {
    const cost = await costOfModel(model, usage, settings);
    if (cost === undefined) return null;
    total += cost;
  }
  return total;
}

async function costOfModel(name: string, usage: Usage, settings: Configuration['settings']) {
  const price = settings.modelOverrides?.[name]?.price;
  if (price) {
    const { input = 0, output = 0, cacheRead = input, cacheWrite = input } = price;
    const cached = usage.cacheRead * cacheRead + usage.cacheWrite * cacheWrite;
    return (usage.input * input + usage.output * output + cached) / TOKENS_PER_PRICE;
  }
  const [provider = '', ...rest] = name.split('/');
  if ((settings.providers?.[provider]?.api ?? provider) === 'ollama') return 0;
  return tabulatedCost(rest.join('/'), TABULATED[provider], usage);
}

async function tabulatedCost(id: string, providerId: string | undefined, usage: Usage) {
  const { calcPrice } = await import('@pydantic/genai-prices');
  const input = usage.input + usage.cacheRead + usage.cacheWrite;
  // Some prices rise for a very long request, which the sum of many requests must not pass for.
  const requests = Math.max(1, Math.ceil(input / 100_000));
  const share = {
    input_tokens: input / requests,
    cache_read_tokens: usage.cacheRead / requests,
    cache_write_tokens: usage.cacheWrite / requests,
    output_tokens: usage.output / requests,
  };
  try {
    const priced = calcPrice(share, id, { providerId });
    return priced ? priced.total_price * requests : undefined;
  } catch {
    // It refuses counts that do not add up, which a gateway may report.
    return undefined;
  }
}
