import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { latestSteps } from '../../../main/agents/coppice/context/transcript';
import { Agent, startEngine } from '../../support/agent';
import { APIS, call, calls, says } from '../../support/world';
import { filesOf, readsOf, sent, startLongAgent } from './support';

const TASK = 'Find the heron, and  do NOT touch "nest".';
const asSent = (text) => JSON.stringify(text).slice(1, -1);

test.for(APIS)('forty reads fit an 8k window, and the task stays (%s)', async (api) => {
  const steps = readsOf(40).map((step) => ({ ...step, thinking: 'On to the next file.' }));
  const agent = await startLongAgent({ api, files: filesOf(40), steps });
  expect((await agent.run(TASK)).cause).toBe('done');
  expect(agent.rejected()).toEqual([]);
  for (const [index, request] of agent.main.entries()) {
    expect(sent(request)).toContain(asSent(TASK));
    if (index > 0) expect(request.toolResults.at(-1).text).toContain(`marker-${index - 1}`);
  }
  const marks = agent.marks();
  expect(marks[0].summary).toBeUndefined();
  expect(marks.some(({ summary }) => summary?.includes('The summary.'))).toBe(true);
  expect(marks.length).toBeLessThan(20);
  expect(agent.rows.filter(({ kind }) => kind === 'tool')).toHaveLength(40);
});

test('between two steps each request extends the one before, and so does a resumed one', async () => {
  const agent = await startLongAgent({ files: filesOf(40), steps: readsOf(40), window: 32_000 });
  await agent.run(TASK);
  await agent.engine.close();
  const resumed = await Agent.open(agent.world, await startEngine(agent.world), { latest: true });
  await resumed.run('And now?');
  const texts = agent.main.map(({ body }) => JSON.stringify(body.messages).slice(0, -1));
  const breaks = texts.filter((text, index) => index > 0 && !text.startsWith(texts[index - 1]));
  expect(breaks).toHaveLength(agent.marks().length);
  expect(breaks.length).toBeGreaterThan(0);
  expect(breaks.length).toBeLessThan(4);
});

test('/compact brings back the words, the plan, pins and files, and passes on the focus', async () => {
  const pinning = (api) =>
    api.on('user_prompt', (_event, { session }) => session.pin('a', 'PINNED'));
  const agent = await startLongAgent({
    window: 64_000,
    mode: 'plan',
    plugins: { pinning },
    files: filesOf(12),
    steps: [says('1. Read\n2. Mend the weir'), ...readsOf(12)],
  });
  await agent.run(TASK);
  await agent.run('/do');
  agent.world.write('f8.txt', 'changed since\n');
  expect((await agent.run('/compact the weir')).cause).toBe('done');
  expect(agent.side[0].system).toContain('the weir');
  expect(agent.state.status).toBe('done');
  expect(agent.state.contextTokens).toBe(agent.marks()[0].tokensAfter);

  await agent.run('Go on');
  const request = sent(agent.main.at(-1));
  for (const text of [
    TASK,
    'Mend the weir',
    'PINNED',
    'The summary.',
    'changed since',
    'marker-11',
  ])
    expect(request).toContain(asSent(text));
  expect(request).not.toContain('marker-0');
});

test('a file that did not come back does not count as read', async () => {
  const agent = await startLongAgent({
    window: 64_000,
    files: filesOf(6),
    steps: [...readsOf(6), says('Read.'), calls('write', { path: 'f3.txt', content: 'gone' })],
  });
  await agent.run(TASK);
  agent.world.write('f3.txt', 'a long new line of the user\n'.repeat(1500));
  await agent.run('/compact');
  await agent.run('Write');
  expect(agent.world.results.at(-1)).toContain('has changed since you read it');
});

test('when the summary fails the conversation is trimmed, but never on request', async () => {
  const summary = () => ({ status: 400, error: 'No.' });
  const agent = await startLongAgent({ files: filesOf(40), steps: readsOf(40), summary });
  expect((await agent.run(TASK)).cause).toBe('done');
  expect(agent.marks().find(({ problem }) => problem).summary).toMatch(/\[Call: read\].*f\d+\.txt/);
  expect(sent(agent.main.at(-1))).toContain(asSent(TASK));

  const marks = agent.marks().length;
  expect((await agent.run('/compact')).cause).toBe('error');
  expect(agent.rows.at(-1).text).toContain('left as it is');
  expect(agent.marks()).toHaveLength(marks);
});

test('a summary that is cut short says so, and is followed by the last steps', async () => {
  const summary = () => says(`## Task\n${'and the file name '.repeat(2000)}`);
  const agent = await startLongAgent({ files: filesOf(40), steps: readsOf(40), summary });
  expect((await agent.run(TASK)).cause).toBe('done');
  expect(agent.rejected()).toEqual([]);
  expect(agent.marks().find(({ summary }) => summary).summary).toMatch(
    /^## Task[^]*cut short[^]*\[Call: read\].*f\d+\.txt/,
  );
});

test('a long message does not crowd out the last steps', () => {
  const said = (role, text) => ({ role, content: [{ type: 'text', text }] });
  const messages = [said('assistant', 'The heron is in f2.'), said('user', 'word '.repeat(500))];
  expect(latestSteps(messages, 100)).toMatch(/^\[Agent\] The heron is in f2.\n\[User\] word/);
});

test('results that together exceed the window are saved whole, and cut', async () => {
  const together = { toolCalls: readsOf(8).map(({ toolCalls }) => toolCalls[0]) };
  const agent = await startLongAgent({ files: filesOf(8, 200), steps: [together] });
  expect((await agent.run(TASK)).cause).toBe('done');
  expect(agent.rejected()).toEqual([]);
  expect(agent.world.results).toHaveLength(8);
  const [, path] = /output is in (.+?): use/.exec(agent.world.results[7]);
  expect(readFileSync(path, 'utf8').match(/some words in file 7/g).length).toBeGreaterThan(150);
});

test("the provider's count is believed over the estimate", async () => {
  const steps = readsOf(4).map((step, index) => ({
    ...step,
    usage: { input: 15_000 * (index + 1) },
  }));
  const agent = await startLongAgent({ files: filesOf(4), steps, window: 64_000 });
  await agent.run(TASK);
  expect(agent.marks()[0].tokensBefore).toBeGreaterThan(45_000);
});

test.for(APIS)('an overflow teaches the real window, for good (%s)', async (api) => {
  const setUp = { api, files: filesOf(30), window: 128_000, serverWindow: 12_000 };
  const agent = await startLongAgent({ ...setUp, steps: readsOf(30) });
  expect((await agent.run(TASK)).cause).toBe('done');
  expect(agent.main).toHaveLength(31);
  expect(agent.rejected().length).toBeLessThanOrEqual(1);
  await agent.engine.close();
  const resumed = await Agent.open(agent.world, await startEngine(agent.world), { latest: true });
  await expect.poll(() => resumed.state.contextWindow).toBeLessThanOrEqual(12_000);
  expect(resumed.state.contextWindow).toBeGreaterThan(10_000);
});

test('a refusal that names no window is survived too', async () => {
  let reads = 0;
  const agent = await startLongAgent({
    files: filesOf(30),
    window: 128_000,
    steps: ({ bytes }) =>
      bytes > 48_000
        ? { status: 400, error: 'Please reduce the length of the messages.' }
        : readsOf(30)[reads++],
  });
  expect((await agent.run(TASK)).cause).toBe('done');
  expect(agent.main).toHaveLength(32);
});

test('a message that can never fit is refused, and the session goes on after it', async () => {
  const agent = await startLongAgent({ steps: [says('Hello.'), says('Yes.')] });
  await agent.run('Hello');
  expect((await agent.run('word '.repeat(20_000))).cause).toBe('context_limit');
  expect(agent.state.contextWindow).toBe(8192);
  expect((await agent.run('Never mind. Still there?')).cause).toBe('done');
  expect(sent(agent.main.at(-1))).toContain('Still there?');
});

test('a change to a far smaller model is summarised in requests that fit it', async () => {
  const long = (index) => ({ ...readsOf(60)[index], text: `Note ${index}: ${'x'.repeat(300)}` });
  const agent = await startLongAgent({
    files: filesOf(60, 5),
    window: 128_000,
    steps: (_request, index) => (index < 60 ? long(index) : says('Done.')),
  });
  await agent.run(TASK);
  agent.world.configure({ modelOverrides: { 'test/scripted': { contextWindow: 6000 } } });
  expect((await agent.run('Go on')).cause).toBe('done');
  expect(agent.side.length).toBeGreaterThan(1);
  for (const { bytes } of [...agent.side, agent.main.at(-1)]) expect(bytes / 4).toBeLessThan(4500);
});

test('/context adds up to what is in the window', async () => {
  const agent = await startLongAgent({
    window: 64_000,
    files: filesOf(2),
    steps: [{ toolCalls: [call('read', { path: 'f0.txt' })] }],
  });
  await agent.run(TASK);
  const { view } = await agent.send('/context');
  const total = view.parts.reduce((sum, { value }) => sum + value, 0);
  expect(Math.abs(total - agent.state.contextTokens)).toBeLessThan(10);
  expect(view.parts.map(({ label }) => label)).toContain('Tool results');
});
