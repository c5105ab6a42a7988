import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCalls, startAgent } from '../support/agent';
import { call, calls } from '../support/world';

const WRITE = calls('write', { path: 'a.txt', content: 'new' });
const hooked = (name, handler) => ({ plugins: { test: (api) => api.on(name, handler) } });
const withTool = (execute, more = {}) => ({
  plugins: {
    test: (api) =>
      api.registerTool({
        name: 'mine',
        description: 'Counts sheep',
        parameters: { type: 'object' },
        execute,
        ...more,
      }),
  },
});
const fails = () => {
  throw new Error('broken');
};

test('every bad call gets exactly one result that says what to do', async () => {
  const toolCalls = [
    call('nope'),
    call('read', '{"path": '),
    call('read', { path: 3 }),
    call('read', '[]'),
  ];
  const world = await runCalls([{ toolCalls }]);
  expect(world.results).toEqual([
    expect.stringMatching(/no tool "nope".*read/),
    expect.stringContaining('not valid JSON'),
    expect.stringMatching(/path.*string/),
    expect.stringContaining('one JSON object'),
  ]);
});

test('a call that the output limit cut off is not run', async () => {
  const world = await runCalls([{ ...WRITE, stop: 'length' }]);
  expect([world.has('a.txt'), world.results[0]]).toEqual([
    false,
    expect.stringContaining('output limit'),
  ]);
});

test.each([
  ['throws', fails, 'broken'],
  ['returns nonsense', () => 'text', 'something other than'],
])('a tool that %s fails only its own call', async (_what, execute, said) => {
  const world = await runCalls([calls('mine')], withTool(execute));
  expect(world.results[0]).toContain(said);
});

test('a long result is cut to a quarter of the budget and saved whole', async () => {
  const text = `start${'x'.repeat(100_000)}end`;
  const settings = { modelOverrides: { 'test/scripted': { contextWindow: 8192 } } };
  const world = await runCalls([calls('mine')], {
    settings,
    ...withTool(() => ({ content: [{ type: 'text', text }] })),
  });
  const [result] = world.results;
  expect(result.length).toBeLessThanOrEqual(8192 - 2048);
  expect(result).toMatch(/^start.*end$/s);
  expect(readFileSync(/is in (\S+):/.exec(result)[1], 'utf8')).toBe(text);
});

test.each(['tool_call', 'permission'])('a %s guard that fails denies', async (name) => {
  const world = await runCalls([WRITE], hooked(name, fails));
  expect([world.has('a.txt'), world.results[0]]).toEqual([
    false,
    expect.stringContaining('broken'),
  ]);
});

test('arguments that a hook rewrote are the ones judged', async () => {
  const agent = await startAgent({
    script: [WRITE],
    ...hooked('tool_call', ({ args }) => ({ args: { ...args, path: '../a.txt' } })),
  });
  await agent.send('Go');
  expect(await agent.approval()).toMatchObject({
    args: { path: '../a.txt' },
    reason: expect.stringContaining('outside'),
  });
});

test('a hook may loosen what the mode asks, but not a write outside the workspace', async () => {
  const script = [WRITE, calls('write', { path: '../b.txt', content: '' })];
  const agent = await startAgent({
    mode: 'ask',
    script,
    ...hooked('permission', () => ({ verdict: { decision: 'allow', reason: '' } })),
  });
  await agent.send('Go');
  expect((await agent.approval()).args.path).toBe('../b.txt');
  expect(agent.world.read('a.txt')).toBe('new');
});

test('the hooks run in the order of the pipeline', async () => {
  const order = [
    ...[
      'session_start',
      'user_prompt',
      'before_request',
      'system_prompt',
      'stream_delta',
      'assistant_message',
    ],
    ...[
      'tool_call_raw',
      'tool_call',
      'permission',
      'tool_result',
      'turn_end',
      'agent_end',
      'session_end',
    ],
  ];
  const seen = new Set();
  const plugins = {
    test: (api) => order.forEach((name) => api.on(name, () => void seen.add(name))),
  };
  const agent = await startAgent({ plugins, script: [{ text: 'Writing', ...WRITE }] });
  await agent.run('Go');
  await agent.engine.close();
  expect([...seen]).toEqual(order);
});

test('a plugin that fails to start is reported and leaves no tool behind', async () => {
  const agent = await startAgent({
    plugins: { test: (api) => [withTool(fails).plugins.test(api), fails()] },
  });
  await agent.run('Go');
  expect(agent.state.warnings).toEqual([expect.stringContaining('"test" failed to start: broken')]);
  expect(agent.requests[0].toolNames).not.toContain('mine');
});

test('in a small window further tools wait behind tool_search', async () => {
  const settings = { modelOverrides: { 'test/scripted': { contextWindow: 16_384 } } };
  const { model } = await runCalls([calls('tool_search', { query: 'sheep' })], {
    settings,
    ...withTool(fails),
  });
  const extras = model.requests.map(({ toolNames }) => toolNames.slice(6));
  expect(extras).toEqual([['tool_search'], ['tool_search', 'mine']]);
});
