import fc from 'fast-check';
import { expect, test } from 'vitest';
import { statedWindow } from '../../../main/agents/coppice/context/gauge';
import { recentCount } from '../../../main/agents/coppice/context/plan';
import { transcriptParts } from '../../../main/agents/coppice/context/transcript';
import { wordsToKeep } from '../../../main/agents/coppice/context/words';
import { textTokens } from '../../../main/providers/tokens';

const options = { seed: 7, numRuns: 200 };
const text = fc
  .tuple(fc.constantFrom('word ', '日本語', '😀'), fc.integer({ min: 1, max: 900 }))
  .map(([unit, times]) => [{ type: 'text', text: unit.repeat(times) }]);
const exchange = fc.oneof(
  text.map((content) => [{ role: 'user', content }]),
  text.map((content) => [{ role: 'assistant', content }]),
  fc.array(text, { minLength: 1, maxLength: 3 }).map((results) => [
    {
      role: 'assistant',
      content: results.map(() => ({ type: 'tool_call', name: 'a', arguments: '{}' })),
    },
    ...results.map((content) => ({ role: 'tool', name: 'a', content })),
  ]),
);
const history = fc.array(exchange, { minLength: 1, maxLength: 20 }).map((all) => all.flat());

test('a cut parts no call from its result, and leaves what has not been answered', () => {
  const property = fc.property(history, fc.nat(4000), (messages, tokens) => {
    const cut = messages.length - recentCount(messages, tokens);
    expect(messages[cut]?.role).not.toBe('tool');
    expect(cut).toBeLessThanOrEqual(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  });
  fc.assert(property, options);
});

test('every part of a transcript fits, and is well-formed text', () => {
  const property = fc.property(history, fc.integer({ min: 100, max: 4000 }), (messages, room) => {
    for (const part of transcriptParts(messages, room)) {
      expect(textTokens(part)).toBeLessThanOrEqual(room);
      expect(part.isWellFormed()).toBe(true);
    }
  });
  fc.assert(property, options);
});

test("the task's words come before all others, and then the session's first", () => {
  const words = ['first', 'second', 'third', 'the task '.repeat(50), 'also this'];
  const kept = wordsToKeep(words, 2, { task: 200, long: 0, earlier: 15 });
  expect(kept.map(({ text }) => text)).toEqual(words.toSpliced(1, 1));
});

test('neither end of a task is left out, however long the other is', () => {
  const words = ['a'.repeat(3200), 'between', 'b'.repeat(3000)];
  const kept = wordsToKeep(words, 3, { task: 1000, long: 0, earlier: 0 });
  expect(kept.map(({ tokens }) => tokens)).toEqual([120, 7, 755]);
});

test.for([
  ['prompt is too long: 210000 tokens > 200000 maximum', 200_000],
  ["This model's maximum context length is 8192 tokens. However, you requested 9000", 8192],
  ['request (9000 tokens) exceeds the available context size (4096 tokens)', 4096],
  ['{"type":"exceed_context_size_error","n_prompt_tokens":9000,"n_ctx":4096}', 4096],
  ["This model's maximum prompt length is 131,072 but the request has 140000", 131_072],
  ['the model is loaded with context length of only 4096 tokens', 4096],
  ['input token count (9) exceeds the maximum number of tokens allowed (1048576)', 1_048_576],
  ['the input length exceeds the context length', undefined],
])('the window is read from "%s"', ([error, window]) => {
  expect(statedWindow(error)).toBe(window);
});
