import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeSession } from '../../../main/engine/log/listing';
import { Agent, startAgent, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';
import { lines, openProject } from './project';

const GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();

const noticesOf = ({ rows }) =>
  rows.flatMap(({ kind, text }) => (kind === 'notice' ? text.replace(/\b[\da-f]{7}\b/, 'ID') : []));
const heardBy = ({ requests }) => requests.at(-1).userTexts.join('\n');

async function withAgent(options) {
  const project = await openProject({ script: () => says('Done'), ...options });
  const one = await project.worktree('one', { 'a.txt': lines({ 2: 'one' }) });
  const params = { folder: one.path, choices: { mode: 'auto' } };
  const agent = await Agent.open(project.world, project.engine, params);
  await agent.run('Go');
  return { ...project, one, agent };
}

test('each outcome is told once, with no run, and the model hears it with its next request', async () => {
  const project = await withAgent({ worktree: { check: 'test -f fixed' } });
  const { world, agent, one, call } = project;
  await project.land('one');
  one.write('fixed', '');
  world.write('b.txt', 'mine');
  world.commit();
  await call('landing/update', { name: 'one' });
  await project.land('one');
  await call('landing/revert', { name: 'one' });
  const told = [
    'The work did not land on main. worktree.check (test -f fixed) failed on the merged result.',
    'main has been merged into the worktree.',
    'The work has landed on main as ID. It passed the check (test -f fixed).',
    'The landing on main was not reverted. worktree.check (test -f fixed) failed on the merged result.',
  ];
  expect(noticesOf(agent)).toEqual(told);
  expect([agent.requests.length, agent.state.status]).toEqual([1, 'done']);

  await project.engine.close();
  const again = await Agent.open(world, await startEngine(world), {
    folder: one.path,
    resume: agent.id,
  });
  expect(again.state.status).toBe('done');
  await again.run('More');
  await again.run('And more');
  expect(noticesOf(again)).toEqual(told);
  expect(heardBy(again).match(/did not land|been merged|has landed|not reverted/g)).toEqual([
    'did not land',
    'been merged',
    'has landed',
    'not reverted',
  ]);
  const [first, second] = again.requests.map(({ body }) => body.messages);
  expect(second.slice(0, first.length)).toEqual(first);
});

test('another process tells a resting agent itself, and a working one catches up', async () => {
  const reply = Promise.withResolvers();
  const script = (_request, index) => (index === 1 ? reply.promise : says('Done'));
  const { world, agent } = await withAgent({ script });
  await world.run(['worktree', 'land', 'one']);
  expect(readFileSync(agent.state.path, 'utf8')).toContain('The work has landed on main');

  await agent.send('More');
  await expect.poll(() => agent.requests).toHaveLength(2);
  await world.run(['worktree', 'revert', 'one']);
  reply.resolve(calls('read', { path: 'a.txt' }));
  await agent.ended();
  expect(heardBy(agent).match(/has landed|been reverted/g)).toEqual([
    'has landed',
    'been reverted',
  ]);
  expect([noticesOf(agent).length, agent.requests.length]).toEqual([2, 3]);
});

test.for([
  ['land', 'read-tree --no-recurse-submodules -m -u', 'The work has landed on main as ID.'],
  ['update', 'ls-files -z --unmerged', 'main has been merged into the worktree.'],
])('what a crash during %s kept from being told is made up for', async ([action, at, told]) => {
  const { world, agent } = await withAgent({
    prepare: (_world, program) =>
      program(
        '../bin/git',
        `test -n "$CRASH" && case "$*" in *'${at}'*) kill -9 $PPID; exit 1;; esac; exec ${GIT} "$@"`,
      ),
  });
  world.write('b.txt', 'mine');
  world.commit();
  const { status } = await world.run(['worktree', action, 'one'], { environment: { CRASH: '1' } });
  expect(status).toBeNull();
  await agent.run('More');
  expect(noticesOf(agent)).toEqual([told]);
  expect(heardBy(agent)).toContain(told.slice(0, 25));
});

test('a hand-back is all that the model hears of a failure, also with a forecast of it', async () => {
  const project = await withAgent();
  const { world, agent, client, call } = project;
  world.write('a.txt', lines({ 2: 'mine' }));
  world.commit();
  let foreseen = [];
  await client.subscribe(
    'conflicts',
    { folder: world.project },
    ({ conflicts }) => (foreseen = conflicts),
  );
  await expect.poll(() => foreseen).toHaveLength(1);
  await project.land('one');
  await call('landing/handBack', { name: 'one' });
  await agent.ended();
  expect(heardBy(agent).match(/been merged|did not land|forecast/g)).toEqual(['been merged']);
  expect(noticesOf(agent)).toEqual([
    'The work did not land on main. There are conflicts in a.txt.',
  ]);
});

test('any number of notices leaves the list knowing how the last turn ended', async () => {
  const agent = await startAgent({ script: [says('Done')] });
  await agent.run('Go');
  const { path } = agent.state;
  const before = await describeSession(path);
  const notice = { type: 'notice', id: 'n', parentId: null, level: 'info', text: 'x'.repeat(500) };
  appendFileSync(path, `${JSON.stringify(notice)}\n`.repeat(100));
  expect(await describeSession(path)).toMatchObject({
    ending: { lastEnd: { cause: 'done' } },
    updatedAt: before.updatedAt,
  });
});
