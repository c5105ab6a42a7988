import { calcPrice } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { costOfUsage } from '../../main/engine/board/cost';

const usage = { input: 1000, output: 100, cacheRead: 3001, cacheWrite: 0 };
const cost = (models, settings = {}, used = usage) =>
  costOfUsage(new Map(models.map((model) => [model, used])), settings);

test("the user's price comes first, and cached tokens without one cost as input", async () => {
  const modelOverrides = { 'anthropic/claude-sonnet-4-5': { price: { input: 2, output: 10 } } };
  expect(await cost(['anthropic/claude-sonnet-4-5'], { modelOverrides })).toBeCloseTo(0.009002, 9);
});

test('Ollama is free under any name, and one unknown price makes the sum unknown', async () => {
  const providers = { attic: { api: 'ollama' } };
  expect(await cost(['ollama/gpt-4o', 'attic/qwen'], { providers })).toBe(0);
  expect(await cost(['openai/gpt-4o', 'gateway/home-made'])).toBeNull();
});

test('many short requests are not priced as one long one', async () => {
  const counts = { input_tokens: 4001, cache_read_tokens: 3001, output_tokens: 100 };
  const one = calcPrice(counts, 'claude-sonnet-4-5', { providerId: 'anthropic' }).total_price;
  const many = Object.fromEntries(Object.entries(usage).map(([key, count]) => [key, count * 333]));
  expect(await cost(['anthropic/claude-sonnet-4-5'], {}, many)).toBeCloseTo(one * 333, 6);
});
