import { calcPrice } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { spentIn } from '../../../main/features/usage/cost';

const usage = { input: 1000, output: 100, cacheRead: 3001, cacheWrite: 0 };
const reply = (model, more = {}, api = 'openai-chat') => ({
  type: 'message',
  message: { role: 'assistant', model, api, usage: { ...usage, ...more } },
});
const cost = async (entry, settings = {}) => {
  const { known, unpriced } = await spentIn([entry].flat(), settings);
  return unpriced.size > 0 ? null : known;
};
const SONNET = 'anthropic/claude-sonnet-4-5';

test("the user's price comes first, then the provider's figure, then the table", async () => {
  const modelOverrides = { [SONNET]: { price: { input: 2, output: 10 } } };
  expect(await cost(reply(SONNET, { cost: 7 }), { modelOverrides })).toBeCloseTo(0.009002, 9);
  expect(await cost([reply(SONNET, { cost: 7 }), reply(SONNET)])).toBeCloseTo(7.0054003, 9);
});

test('half a price is no price', async () => {
  const modelOverrides = { 'gateway/m': { price: { input: 2 } } };
  expect(await cost(reply('gateway/m'), { modelOverrides })).toBeNull();
});

test('Ollama is free under any name, side requests too, but not in its cloud', async () => {
  const aside = { type: 'usage', purpose: 'judge', model: 'attic/gpt-4o', usage: { ...usage } };
  expect(await cost([aside, reply('attic/gpt-4o', {}, 'ollama')])).toBe(0);
  expect(await cost(reply('ollama/gpt-oss:120b-cloud', {}, 'ollama'))).toBeNull();
});

test("behind a gateway a closed model has its maker's price, and an open one has none", async () => {
  expect(await cost(reply('gateway/openai/gpt-4o'))).toBe(await cost(reply('openai/gpt-4o')));
  expect(await cost([reply('openai/gpt-4o'), reply('gateway/deepseek-chat')])).toBeNull();
  const providers = { mine: { baseUrl: 'https://api.deepseek.com/v1' } };
  expect(await cost(reply('mine/deepseek-chat'), { providers })).toBeGreaterThan(0);
});

test('many short requests are not priced as one long one', async () => {
  const counts = { input_tokens: 4001, cache_read_tokens: 3001, output_tokens: 100 };
  const one = calcPrice(counts, 'claude-sonnet-4-5', { providerId: 'anthropic' }).total_price;
  expect(await cost(Array.from({ length: 333 }, () => reply(SONNET)))).toBeCloseTo(one * 333, 6);
});
