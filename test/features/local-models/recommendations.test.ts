import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cacheBytesPerToken, roomOn } from '../../../main/features/local-models/memory';
import { recommend } from '../../../main/features/local-models/recommendations';
import { GIB } from './support';

const computer = (memory, video = 0) => ({
  room: roomOn({ memoryBytes: memory * GIB, gpus: video ? [{ bytes: video * GIB }] : [] }),
  savedWindowOf: () => undefined,
});
const installed = (name, gigabytes, more = {}) => ({
  name,
  bytes: gigabytes * 1e9,
  tools: true,
  longestWindow: 131_072,
  cacheBytesPerToken: 131_072,
  ...more,
});

test.each([
  [8, 0, 'qwen3.5:4b', 16_384],
  [16, 8, 'qwen3.5:4b', 16_384],
  [32, 12, 'gemma4:12b', 32_768],
  [32, 24, 'qwen3-coder:30b', 16_384],
  [64, 48, 'qwen3.5:35b-a3b', 65_536],
  [4, 0, undefined, undefined],
])('with %i GB of memory and %i on the GPU, take %s at %s', (memory, video, name, window) => {
  const best = recommend([], computer(memory, video)).find(({ recommended }) => recommended);
  expect([best?.name, best?.defaultWindow]).toEqual([name, window]);
});

test('installed models come first, and one without tools or room is never recommended', () => {
  const here = [
    installed('chat', 4, { tools: false }),
    installed('giant', 200),
    installed('ok', 3),
  ];
  const [first, ...rest] = recommend(here, computer(16, 8));
  expect(first).toMatchObject({ name: 'ok', recommended: true, fit: 'gpu' });
  expect(rest.slice(0, 3).map(({ name }) => name)).toEqual(['giant', 'chat', 'qwen3.5:4b']);
  expect(recommend(here.slice(0, 2), computer(16, 8))[2].recommended).toBe(true);
});

test('the window goes down to stay on the GPU, unless a q8_0 cache makes room', () => {
  const windowWith = (cacheType) =>
    recommend([installed('m', 5.2)], { ...computer(16, 8), cacheType })[0].defaultWindow;
  expect([windowWith(undefined), windowWith('q8_0')]).toEqual([8192, 16_384]);
});

test('the cache is sized from the layers that grow with the window', () => {
  const of = (architecture, more = {}) => {
    const facts = { block_count: 32, embedding_length: 4096, 'attention.head_count': 32, ...more };
    const named = Object.entries(facts).map(([key, value]) => [`${architecture}.${key}`, value]);
    return cacheBytesPerToken({
      'general.architecture': architecture,
      ...Object.fromEntries(named),
    });
  };
  expect(of('llama', { 'attention.head_count_kv': 4 })).toBe(65_536);
  expect(of('qwen35', { 'attention.head_count_kv': null, full_attention_interval: 4 })).toBe(
    32_768,
  );
  expect(of('gptoss', { 'attention.head_count_kv': 4, 'attention.sliding_window': 128 })).toBe(
    32_768,
  );
});

test("no window is above the model's maximum, and the default is always offered", () => {
  const upTo = (max, min = 1) => fc.integer({ min, max });
  fc.assert(
    fc.property(
      upTo(256),
      upTo(96, 0),
      upTo(80),
      upTo(300_000, 2048),
      (memory, video, size, most) => {
        const given = { ...computer(memory, video), savedWindowOf: () => 20_000 };
        const [model] = recommend([installed('m', size, { longestWindow: most })], given);
        const sizes = model.windows.map(({ tokens }) => tokens);
        expect(Math.max(...sizes)).toBeLessThanOrEqual(most);
        expect(sizes).toEqual(expect.arrayContaining([model.defaultWindow, model.savedWindow]));
        expect(model.defaultWindow).toBeGreaterThanOrEqual(Math.min(8192, most));
      },
    ),
  );
});

test('each window shows the budget that a session with it would have', () => {
  const [model] = recommend([installed('m', 4, { longestWindow: 65_536 })], computer(16, 8));
  expect(model.windows.map(({ budget }) => budget)).toEqual([3072, 6144, 14_336, 28_672, 57_344]);
});
