import { expect, test } from 'vitest';
import { addUsage, NO_USAGE } from '../../../main/core/messages';
import { CallCollector } from '../../../main/providers/call-collector';
import { startAgent } from '../../support/agent';

const sse = (data) => `data: ${JSON.stringify(data)}\n\n`;
const chunk = (delta, finish_reason = null) => sse({ choices: [{ delta, finish_reason }] });

test("the provider's own cost is kept, and summed only where both sides have one", async () => {
  const usage = { prompt_tokens: 5, completion_tokens: 1, cost: 0.25 };
  const raw = [chunk({ content: 'Hi' }, 'stop'), sse({ usage })];
  const agent = await startAgent({ script: [{ raw }] });
  await agent.run('Go');
  const reported = agent.events.find(({ type }) => type === 'reply_end').usage;
  expect(addUsage(reported, reported).cost).toBe(0.5);
  expect(addUsage(NO_USAGE, reported)).not.toHaveProperty('cost');
});

const [A, B] = ['{"path":"a"}', '{"path":"b"}'];
const piece = (name, text, more = {}) => ({ ...more, function: { name, arguments: text } });
const halves = (text, first, second) => [
  piece('read', text.slice(0, 5), first),
  piece(undefined, text.slice(5), second),
];

test.each([
  ['no indexes and no ids', [...halves(A), ...halves(B)]],
  ['one index and no ids', [piece('read', A, { index: 0 }), piece('read', B, { index: 0 })]],
  ['one id', [...halves(A, { id: 'x' }), ...halves(B, { id: 'x' })]],
  ['an index only at the start', [...halves(A, { index: 0 }), ...halves(B, { index: 1 })]],
  [
    'an index for each piece',
    [...halves(A, { index: 0 }, { index: 1 }), ...halves(B, { index: 2 }, { index: 3 })],
  ],
  [
    'ids alone, side by side',
    [0, 1].flatMap((half) => [A, B].map((id) => halves(id, { id }, { id })[half])),
  ],
  [
    'the name in every piece',
    [A, B].flatMap((text, index) => [...text, ''].map((each) => piece('read', each, { index }))),
  ],
  ['objects for arguments', [piece('read', { path: 'a' }), piece('read', { path: 'b' })]],
])('two calls are told apart in a stream with %s', (_what, pieces) => {
  const collector = new CallCollector();
  expect(pieces.flatMap((each) => collector.add(each) ?? []).slice(0, 2)).toEqual(['read', 'read']);
  expect(collector.all.map((call) => call.arguments)).toEqual([A, B]);
});

test('whole calls run whatever the finish reason, unless it is the output limit', async () => {
  const writes = (path, ...reasons) => ({
    raw: [
      chunk({ tool_calls: [piece('write', JSON.stringify({ path, content: 'x' }))] }),
      ...reasons.map((reason) => chunk({}, reason)),
    ],
  });
  const script = [writes('a', 'stop'), writes('b'), writes('c', 'length', 'stop')];
  const agent = await startAgent({ script: [...script, writes('d', 'MAX_TOKENS')] });
  await agent.run('Go');
  expect([...'abcd'].filter((path) => agent.world.has(path))).toEqual(['a', 'b']);
});
