import { expect, test } from 'vitest';
import { Agent, startAgent, startEngine } from '../support/agent';
import { call, calls, says, TINY_PNG } from '../support/world';

const image = { type: 'image', mediaType: 'image/png', data: TINY_PNG };

/** Tools that note when they start and end, and end only when the test lets them. */
function gatedTools() {
  const log = [];
  const gates = new Map();
  const plugin = (api) => {
    for (const kind of ['read', 'edit']) {
      api.registerTool({
        name: `slow_${kind}`,
        description: kind,
        parameters: { type: 'object' },
        kind,
        async execute({ id }) {
          log.push(id);
          await new Promise((open) => gates.set(id, open));
          return { content: [{ type: 'text', text: id }] };
        },
      });
    }
  };
  return { log, finish: (id) => gates.get(id)(), plugins: { gated: plugin } };
}

test('consecutive reads run together, others in order, and results keep their order', async () => {
  const { log, finish, plugins } = gatedTools();
  const toolCalls = ['read', 'read', 'edit', 'read'].map((kind, index) =>
    call(`slow_${kind}`, { id: 'abcd'[index] }),
  );
  const agent = await startAgent({ plugins, script: [{ toolCalls }] });
  await agent.send('Go');
  await expect.poll(() => log.toSorted()).toEqual(['a', 'b']);
  finish('b');
  finish('a');
  await expect.poll(() => log.slice(2)).toEqual(['c']);
  finish('c');
  await expect.poll(() => log.slice(2)).toEqual(['c', 'd']);
  finish('d');
  await agent.ended();
  expect(agent.world.results).toEqual(['a', 'b', 'c', 'd']);
});

test('a stop starts no further call, and the model hears of it next time', async () => {
  const toolCalls = [
    call('bash', { command: 'touch started; sleep 600' }),
    call('write', { path: 'late', content: '' }),
  ];
  const agent = await startAgent({ script: [{ toolCalls }] });
  await agent.send('Go');
  await expect.poll(() => agent.world.has('started')).toBe(true);
  await agent.call('session/stop');
  expect(await agent.ended()).toEqual({ cause: 'aborted' });
  await agent.run('What happened?');
  expect(agent.world.has('late')).toBe(false);
  expect(agent.world.results).toEqual([
    expect.stringContaining('stopped'),
    expect.stringContaining('Not run'),
  ]);
  expect(agent.requests[1].userTexts.join()).toContain('The user stopped you');
});

test('a stop in the middle of a reply keeps what was said', async () => {
  const agent = await startAgent({
    script: [{ text: 'Half of it', chunkChars: 4, dropAfterChunks: 2, hang: true }],
  });
  await agent.send('Go');
  await expect.poll(() => agent.events.map(({ type }) => type)).toContain('reply_delta');
  await agent.call('session/stop');
  expect(agent.rows.map(({ text, cause }) => text ?? cause)).toEqual(['Go', 'Half', 'aborted']);
});

test('a message sent during a run goes with the next request, unless it is taken back', async () => {
  const agent = await startAgent({ mode: 'ask', script: [calls('glob', { pattern: '*' })] });
  await agent.send('Go');
  await agent.approval();
  expect(await agent.send('Keep this')).toEqual({ outcome: 'queued' });
  await agent.send('Not this', [image]);
  const taken = await agent.call('queue/take', { messageId: agent.state.queue[1].id });
  expect(taken).toEqual({ text: 'Not this', images: [image] });
  await agent.answer('allow');
  await agent.ended();
  expect(agent.requests.map(({ userTexts }) => userTexts)).toEqual([['Go'], ['Go', 'Keep this']]);
});

test('a queued message outlasts a quit, and goes before the next one', async () => {
  const first = await startAgent({ script: [{ hang: true }] });
  await first.send('Go');
  await expect.poll(() => first.requests).toHaveLength(1);
  await first.send('Queued', [image]);
  await first.engine.close();
  const agent = await Agent.open(first.world, await startEngine(first.world), { latest: true });
  expect(agent.state.queue).toMatchObject([{ text: 'Queued', imageCount: 1 }]);
  await agent.run('Next');
  expect([agent.requests[1].userTexts.slice(-2), agent.state.queue]).toEqual([
    ['Queued', 'Next'],
    [],
  ]);
});

test('the limit on requests pauses the run, and it can go on', async () => {
  const look = calls('glob', { pattern: '*' });
  const agent = await startAgent({ settings: { maxTurns: 2 }, script: [look, look, says('Done')] });
  expect(await agent.run('Go')).toEqual({ cause: 'max_turns' });
  expect(agent.requests).toHaveLength(2);
  await agent.call('session/continue');
  expect(await agent.ended()).toEqual({ cause: 'done' });
});
