import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Connection } from '../../main/engine/api/connection';
import { startAgent } from '../support/agent';
import { calls } from '../support/world';

test('whatever a client sends, it gets an error and the engine goes on', async () => {
  const { engine } = await startAgent();
  const name = fc.constantFrom('session/send', 'session', 'constructor', '__proto__');
  const shaped = fc.record({
    type: fc.constantFrom('command', 'subscribe'),
    id: fc.nat(),
    name,
    params: fc.jsonValue(),
  });
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.jsonValue(), shaped), async (message) => {
      const answer = await new Promise((send) =>
        new Connection(engine.connect(), send).receive(message),
      );
      expect(answer).toMatchObject({ type: 'error', code: 'usage' });
    }),
  );
});

test('a client that joins in the middle of a reply gets all of it, once', async () => {
  const text = 'word '.repeat(100);
  const agent = await startAgent({
    script: [{ text, chunkChars: 5, chunkDelayMs: 3, dropAfterChunks: 101, hang: true }],
  });
  await agent.send('Go');
  await expect.poll(() => agent.events.map(({ type }) => type)).toContain('reply_delta');
  const messages = [];
  const connection = new Connection(agent.engine.connect(), (message) => messages.push(message));
  connection.receive({
    type: 'subscribe',
    id: 1,
    name: 'session',
    params: { sessionId: agent.id },
  });
  const heard = () =>
    messages.flatMap(({ event }) => event.reply ?? event.block ?? []).map((block) => block.text);
  await expect.poll(() => heard().join('')).toBe(text);
  expect(messages.map(({ sequence }) => sequence)).toEqual([...messages.keys()]);
});

test('pages hold every row once, each call with its result', async () => {
  const script = (_request, index) => (index < 130 ? calls('read', { path: 'a.txt' }) : undefined);
  const agent = await startAgent({
    files: { 'a.txt': 'a' },
    script,
    settings: { plugins: { disabled: ['guards'] } },
  });
  await agent.run('Go');
  const { page } = await new Promise((got) =>
    agent.client.subscribe('session', { sessionId: agent.id }, got),
  );
  const earlier = await agent.call('session/page', { before: page.earlier });
  expect([...earlier.rows, ...page.rows]).toEqual(agent.rows);
});

test('a subfolder belongs to the project of its repository', async () => {
  const { client, world } = await startAgent({ files: { 'sub/a.txt': '' } });
  const add = (path) => client.call('project/add', { folder: world.path(path) });
  expect((await add('sub')).id).toBe((await add('.')).id);
  await expect(add('sub/a.txt')).rejects.toThrow('is a file');
  await expect(add('absent')).rejects.toThrow('does not exist');
});

test('a terminal is held back until its viewer has drawn what it was sent', async () => {
  const agent = await startAgent();
  const { id: terminalId } = await agent.call('terminal/open', { columns: 80, rows: 24 });
  let [viewerId, output, acknowledging] = ['', '', false];
  const acknowledge = (characters) =>
    agent.client.call('terminal/acknowledge', { viewerId, characters });
  await agent.client.subscribe('terminal', { terminalId }, (event) => {
    viewerId = event.viewerId ?? viewerId;
    output += event.data ?? '';
    if (acknowledging) acknowledge(event.data.length);
  });
  await agent.client.call('terminal/write', {
    terminalId,
    data: 'seq 200000; echo end-$((1 + 1))\n',
  });
  await expect.poll(() => output.length).toBeGreaterThan(200_000);
  await agent.run('Something else, meanwhile');
  expect(output.length).toBeLessThan(600_000);
  acknowledging = true;
  await acknowledge(output.length);
  await expect.poll(() => output.slice(-200)).toContain('end-2');
});
