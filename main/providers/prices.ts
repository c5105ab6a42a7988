// What a request costs, in US dollars.
import type { Usage } from '../core/messages';
import type { Settings } from '../platform/config/schema';
import { overrideOf } from './names';
import { isCloudModel } from './ollama-address';
import { PLAN_PROVIDER } from './plan';
import { tabulatedModel } from './price-table';
import { serviceOf, SERVICES } from './services';

export interface Priced {
  cost: number;
  source: 'override' | 'provider' | 'table' | 'local' | 'plan';
}

export interface UsedModel {
  /** `provider/model`. */
  model: string;
  /** The API that it was reached through, where that is known. */
  api?: string;
}

const TOKENS_PER_PRICE = 1_000_000;
/** What both Anthropic and OpenAI charge for one web search, beside its tokens. */
const SEARCH_PRICE = 0.01;
/** Only its maker runs such a model, so its price holds behind a gateway. An open one's does not. */
const CLOSED_MODEL = /^(claude|gpt-\d|o\d|gemini|grok)/;
/** Open models are often named after the one that they imitate. */
const OPEN_MODEL = /\b\d+b\b|distill|gguf|gemma|llama|qwen/i;

/** Looking through the table is slow, and a session's requests are priced again and again. */
const tabulated = new WeakMap<Usage, number | undefined>();

/** The user's price, else the provider's figure, else the table's. `undefined` is not known. */
export async function priceOf(
  used: UsedModel,
  usage: Usage,
  settings: Settings,
): Promise<Priced | undefined> {
  const own = overriddenCost(used.model, usage, settings);
  if (own !== undefined) return { cost: own, source: 'override' };
  if (usage.cost !== undefined) return { cost: usage.cost, source: 'provider' };
  const free = whyFree(used, settings);
  if (free) return { cost: 0, source: free };
  if (!tabulated.has(usage)) tabulated.set(usage, await tabulatedCost(used.model, usage, settings));
  const cost = tabulated.get(usage);
  return cost === undefined ? undefined : { cost, source: 'table' };
}

export function isFree(used: UsedModel, settings: Settings): boolean {
  const each = { input: 1, output: 1, cacheRead: 1, cacheWrite: 1 };
  const own = overriddenCost(used.model, each, settings);
  return own === undefined ? whyFree(used, settings) !== undefined : own === 0;
}

/** Half a price is no price: what it leaves out would count as free. */
export function overriddenCost(model: string, usage: Usage, settings: Settings) {
  const { input, output, cacheRead, cacheWrite } = overrideOf(settings, model)?.price ?? {};
  if (input === undefined || output === undefined) return undefined;
  const cached = usage.cacheRead * (cacheRead ?? input) + usage.cacheWrite * (cacheWrite ?? input);
  return (
    (usage.input * input + usage.output * output + cached) / TOKENS_PER_PRICE + searchCost(usage)
  );
}

function searchCost({ searches = 0 }: Usage): number {
  return searches * SEARCH_PRICE;
}

function whyFree({ model, api }: UsedModel, settings: Settings): 'local' | 'plan' | undefined {
  const [name = ''] = model.split('/');
  if (name === PLAN_PROVIDER) return 'plan';
  const provider = settings.providers?.[name];
  const isOllama = (api ?? provider?.api ?? name) === 'ollama';
  const isLocal = isOllama
    ? !isCloudModel(provider?.baseUrl, model)
    : provider?.service === 'lmstudio';
  return isLocal ? 'local' : undefined;
}

async function tabulatedCost(model: string, usage: Usage, settings: Settings) {
  const [name = '', ...path] = model.split('/');
  const provider = settings.providers?.[name];
  const service = serviceOf(name, provider);
  const providerId = service && SERVICES[service].prices;
  const providerApiUrl = provider?.baseUrl;
  const lastName = path.at(-1) ?? '';
  const lookUps = [
    providerId && { id: path.join('/'), providerId },
    providerApiUrl?.startsWith('https:') && { id: path.join('/'), providerApiUrl },
    !providerId && CLOSED_MODEL.test(lastName) && !OPEN_MODEL.test(lastName) && { id: lastName },
  ];
  for (const lookUp of lookUps) {
    const cost = lookUp ? (await tabulatedModel(lookUp, usage))?.cost : undefined;
    if (cost !== undefined) return cost + searchCost(usage);
  }
  return undefined;
}

/** With the fractions of a cent, where they would otherwise round to nothing. */
export function dollars(amount: number): string {
  const isTiny = amount > 0 && amount < 0.01;
  const digits = isTiny ? { maximumSignificantDigits: 2 } : {};
  return amount.toLocaleString('en-US', { style: 'currency', currency: 'USD', ...digits });
}
