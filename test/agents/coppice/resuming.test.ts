import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { startScriptedModel } from '../../support/scripted-model/server.mjs';
import { jsonLines, says } from '../../support/world';
import { sent } from './support';

test('a provider that is down is tried ever more slowly, until it is back', async () => {
  const agent = await startAgent({ settings: { maxRetries: 0 } });
  await agent.run('Hello');
  await agent.world.model.close();
  await agent.send('Still there?');
  await expect.poll(() => agent.state.retry).toMatchObject({ attempt: 2, of: 0, delayMs: 1000 });

  const port = Number(new URL(agent.world.model.url).port);
  const back = await startScriptedModel({ port, script: [says('Back.')] });
  onTestFinished(() => back.close());
  await agent.send('/reconnect');
  expect((await agent.ended()).cause).toBe('done');
  expect(agent.rows.at(-1).text).toBe('Back.');
});

test('a headless run gives up after its retries', async () => {
  const world = await createWorld({ settings: { maxRetries: 1 } });
  await world.model.close();
  const { status, stdout, stderr } = await world.run(['-p', 'Hello', '--output', 'jsonl']);
  expect(jsonLines(stdout).filter(({ type }) => type === 'retry')).toHaveLength(1);
  expect([status, stderr]).toEqual([1, expect.stringContaining('Cannot reach')]);
});

test('the model hears of a long pause, and the user of another model', async () => {
  const agent = await startAgent({ models: ['scripted', 'other'] });
  await agent.run('Hello');
  await agent.run('Again');
  expect(sent(agent.requests.at(-1))).not.toContain('have passed');
  await agent.engine.close();
  const { path } = agent.state;
  const earlier = (_match, at) => `"at":${at - 7 * 3_600_000}`;
  writeFileSync(path, readFileSync(path, 'utf8').replace(/"at":(\d+)/g, earlier));

  const params = { latest: true, choices: { model: 'test/other' } };
  const resumed = await Agent.open(agent.world, await startEngine(agent.world), params);
  await resumed.run('Later');
  expect(sent(agent.requests.at(-1))).toContain('7 hours have passed');
  expect(resumed.rows.find(({ kind }) => kind === 'notice').text).toMatch(/scripted.*other/);
});
