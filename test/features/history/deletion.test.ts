import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { tryLock } from '../../../main/platform/files/lock';
import { expired } from '../../../main/features/history/retention';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';
import { saveSession, user, watchOverview } from './support';

const DAY = 86_400_000;
const aged = (world, title, days, options = {}) =>
  saveSession(world, title, [user(title)], { at: Date.now() - days * DAY, ...options });

test('a deletion leaves nothing of the session, in any process', async () => {
  const script = [calls('bash', { command: 'seq 30000' }), says('Done')];
  const agent = await startAgent({ script });
  const { world } = agent;
  await agent.run('Count');
  await agent.send('/rename Numbers');
  const otherEngine = await startEngine(world);
  const other = await Agent.open(world, otherEngine, { resume: agent.id });
  const lists = [await watchOverview(agent.engine, world), await watchOverview(otherEngine, world)];
  const deletion = await agent.call('history/deletion');
  expect(deletion).toMatchObject({ title: 'Numbers', obstacle: null, worktree: null });
  expect(deletion.bytes).toBeGreaterThan(160_000);

  await agent.call('history/delete');
  await expect.poll(() => lists.map((list) => list.has(agent.id))).toEqual([false, false]);
  for (const each of [agent, other]) await expect(each.send('More')).rejects.toThrow('no session');
  expect(readdirSync(dirname(agent.state.path))).toEqual([]);
});

test('a session that runs, here or elsewhere, is not deleted', async () => {
  const agent = await startAgent({ script: [{ hang: true }] });
  await agent.send('Work');
  await expect.poll(() => agent.requests.length).toBe(1);
  const other = (await startEngine(agent.world)).connect();
  const sessionId = agent.id;
  for (const [client, reason] of [
    [agent.client, 'agent is working'],
    [other, 'another Coppice'],
  ]) {
    expect((await client.call('history/deletion', { sessionId })).obstacle).toContain(reason);
    await expect(client.call('history/delete', { sessionId })).rejects.toThrow(reason);
  }
  expect(existsSync(agent.state.path)).toBe(true);
});

test('either limit expires a session, and a new fork of an old one is new', () => {
  const sessions = [
    [1, 1],
    [5, 5],
    [0, 90],
    [50, 2],
    [40, 40],
  ].map(([made, used]) => ({
    createdAt: -made * DAY,
    updatedAt: -used * DAY,
  }));
  const beyond = (limits) => expired(sessions, limits, 0).map((each) => sessions.indexOf(each));
  expect(beyond({})).toEqual([]);
  expect(beyond({ keepDays: 0, keepSessions: 0 })).toEqual([]);
  expect(beyond({ keepDays: 30 })).toEqual([4]);
  expect(beyond({ keepDays: 30, keepSessions: 3 })).toEqual([1, 4]);
  sessions[3].archived = sessions[4].archived = true;
  expect(beyond({ keepDays: 30, keepSessions: 3 })).toEqual([]);
});

test('retention spares what runs, what is open and what has work in a worktree', async () => {
  const world = await createWorld({ settings: { history: { keepDays: 30 } } });
  const engine = await startEngine(world);
  const client = engine.connect();
  const folder = world.project;
  for (const name of ['clean', 'edited']) {
    await client.call('worktree/create', { folder, name });
    const { path } = await client.call('worktree/ready', { folder, name });
    if (name === 'edited') writeFileSync(join(path, 'work.txt'), 'work');
    const { id } = aged(world, name, 40, { cwd: path });
    const { worktree } = await client.call('history/deletion', { sessionId: id });
    expect(worktree).toEqual({ name, holdsWork: name === 'edited' });
  }
  aged(world, 'recent', 29);
  aged(world, 'old', 31);
  await Agent.open(world, engine, { resume: aged(world, 'open', 50).id });
  const unlock = await tryLock(aged(world, 'running', 60).path);
  const titles = (sessions) => sessions.map(({ title }) => title);

  const preview = await client.call('history/prune', { folder, dryRun: true });
  expect(titles(preview.deleted)).toEqual(['old', 'clean']);
  expect(await client.call('history/prune', { folder })).toEqual(preview);
  await unlock();
  const left = await client.call('session/list', { folder });
  expect(titles(left)).toEqual(['recent', 'edited', 'open', 'running']);
  expect(await client.call('worktree/list', { folder })).toHaveLength(2);
});

test.each([
  ['nobody', {}, 3],
  [
    'an untrusted project',
    { files: { '.coppice/config.json': '{"history":{"keepSessions":1}}' } },
    3,
  ],
  ['the user', { settings: { history: { keepSessions: 2 } } }, 2],
])('after a turn, with a limit set by %s', async (_who, options, left) => {
  const agent = await startAgent(options);
  for (const days of [1000, 2000]) aged(agent.world, 'old', days);
  await agent.run('Go');
  await agent.engine.close();
  const logs = readdirSync(dirname(agent.state.path)).filter((name) => name.endsWith('.jsonl'));
  expect(logs).toHaveLength(left);
  expect(logs).toContain(`${agent.id}.jsonl`);
});
