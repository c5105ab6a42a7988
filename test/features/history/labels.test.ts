import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { historyCommands } from '../../../main/features/history/contract';
import { describeSession } from '../../../main/engine/log/listing';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { says } from '../../support/world';
import { saveSession, user, watchOverview } from './support';

test('a title and an archive mark outlast a long log, a rewind and a restart', async () => {
  const agent = await startAgent({ script: () => says('word '.repeat(8000)) });
  const { world } = agent;
  await agent.run('First');
  await agent.run('Second');
  await agent.send('/rename  鳥の\n調査 ');
  await agent.send('/archive');
  await agent.run('Third');
  const target = { type: 'rewind', entryId: agent.rows.find(({ text }) => text === 'Second').id };
  await agent.call('restore/apply', { target });
  await agent.run('Fourth');
  await agent.engine.close();

  const engine = await startEngine(world);
  const summaries = await watchOverview(engine, world);
  expect(summaries.get(agent.id)).toMatchObject({ title: '鳥の 調査', archived: true });
  const resumed = await Agent.open(world, engine, { resume: agent.id });
  expect(summaries.get(agent.id)).toMatchObject({ title: '鳥の 調査', archived: true });
  const fork = await resumed.call('session/fork');
  expect(summaries.get(fork.sessionId)).toMatchObject({
    title: 'Fork: 鳥の 調査',
    archived: false,
  });
  await resumed.call('history/rename', { title: ' ' });
  await resumed.send('/unarchive');
  expect(summaries.get(agent.id)).toMatchObject({ title: 'First', archived: false });
});

test('another process can rename a session while it runs', async () => {
  const agent = await startAgent({ script: [{ hang: true }] });
  const summaries = await watchOverview(agent.engine, agent.world);
  await agent.send('Work');
  await expect.poll(() => agent.requests.length).toBe(1);
  const other = (await startEngine(agent.world)).connect();
  await other.call('history/rename', { sessionId: agent.id, title: 'Named' });
  await expect
    .poll(() => summaries.get(agent.id))
    .toMatchObject({ title: 'Named', status: 'working' });
});

test('the model writes a title only when asked, and renames nothing', async () => {
  const answers = [
    '<think>Hm</think>\nHere it is:\n**Title:** "Mend the login."',
    '<title>Mend it</title>',
    ' ',
  ];
  const agent = await startAgent({ script: [says('OK'), ...answers.map(says)] });
  await expect(agent.send('/rename Early')).rejects.toThrow('until it has a message');
  await agent.run('The login is broken');
  expect(agent.requests).toHaveLength(1);
  expect(await agent.call('history/suggestTitle')).toBe('Mend the login');
  expect(JSON.stringify(agent.requests[1].body).match(/The login is broken/g)).toHaveLength(1);
  expect((await describeSession(agent.state.path)).title).toBe('The login is broken');
  expect(await agent.call('history/suggestTitle')).toBe('Mend it');
  await expect(agent.call('history/suggestTitle')).rejects.toThrow('no title');
});

test('neither a damaged label nor a long preamble hides a title', async () => {
  const world = await createWorld({ git: false });
  const { path } = saveSession(world, 'Birds', [user('x'.repeat(20_000))]);
  const [header, ...rest] = readFileSync(path, 'utf8').split('\n');
  const state = { type: 'state', id: 's', parentId: null, key: 'a', value: 'x'.repeat(20_000) };
  writeFileSync(path, [header, JSON.stringify(state), ...rest].join('\n'));
  writeFileSync(path.replace('.jsonl', '.label.json'), '{"title": "Tor');
  expect(await describeSession(path)).toMatchObject({ title: 'Birds', archived: false });
});

test('an id cannot name a path', async () => {
  const { client } = await startAgent();
  const names = Object.keys(historyCommands).filter((name) =>
    /^history\/(?!identify|prune)/.test(name),
  );
  for (const name of names)
    for (const sessionId of ['..', '../x', 'a/../../b', '/tmp/x', 'a\\b', 'C:x', ''])
      await expect(client.call(name, { sessionId })).rejects.toThrow('"sessionId": not an id');
  await expect(client.call('history/delete', { sessionId: 'project' })).rejects.toThrow(
    'no session',
  );
});
