import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, startAgent } from '../support/agent';
import { calls, says } from '../support/world';

const nested = (depth) => `{"path":"a","x":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;
const logOf = (world) => globSync(join(world.home, '**', 'sessions', '**', '*.jsonl'))[0];

test('a call that is nested too deep is refused, and not logged', async () => {
  const agent = await startAgent({ script: [calls('read', nested(101))] });
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect(agent.world.results).toEqual([expect.stringContaining('nested more than 100 deep')]);
  expect(readFileSync(logOf(agent.world), 'utf8')).not.toContain('[[[[');
});

test.each([
  ['encoded twice', calls('read', JSON.stringify(nested(5000)))],
  ['printed', says(`<tool_call>{"name": "read", "arguments": ${nested(5000)}}</tool_call>`)],
])('one that is %s fails, and the session goes on', async (_, step) => {
  const agent = await startAgent({ files: { a: 'walnut' }, script: [step] });
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect(agent.world.results).toEqual([expect.stringMatching(/^The arguments/)]);
});

test('a call at the limit runs', async () => {
  const agent = await startAgent({ files: { a: 'walnut' }, script: [calls('read', nested(100))] });
  await agent.run('Go');
  expect(agent.world.results[0]).toContain('walnut');
});

test('the model is told of deep arguments that came as an object', async () => {
  const line = `{"message":{"tool_calls":[{"function":{"name":"read","arguments":${nested(50_000)}}}]},"done":true}\n`;
  const agent = await startAgent({ api: 'ollama', script: [{ raw: [line] }] });
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect(agent.requests[1].body.messages.at(-1).content).toContain('nested');
});

test.each(['anthropic', 'ollama'])(
  'a log that already holds such a call opens and goes on: %s',
  async (api) => {
    const world = await createWorld({
      api,
      files: { a: 'a' },
      script: [calls('read', { path: 'a' })],
    });
    await world.run(['-p', 'Go']);
    const log = readFileSync(logOf(world), 'utf8');
    const spoiled = log.replace(
      /"arguments":"[^}]*}"/,
      `"arguments":${JSON.stringify(nested(6000))}`,
    );
    expect(spoiled).not.toBe(log);
    writeFileSync(logOf(world), spoiled);
    expect(await world.run(['-p', 'More', '-c', '--output', 'jsonl'])).toMatchObject({ status: 0 });
    expect(JSON.stringify(world.model.requests.at(-1).body)).toContain('1\\ta');
    const id = JSON.parse(log.split('\n')[0]).id;
    expect(await world.run(['sessions', 'export', id])).toMatchObject({ status: 0 });
  },
);
