import { expect, test } from 'vitest';
import { Agent } from '../../support/agent';
import { sandboxWorks } from '../../support/sandbox';
import { calls, says } from '../../support/world';
import { lines, openProject } from './project';

const AUTO = { permissions: { mode: 'auto' } };
const bash = (command) => calls('bash', { command });
const asked = (world, index = 0) => JSON.stringify(world.model.requests.at(index).body.messages);

async function withConflict(options) {
  const project = await openProject(options);
  const one = await project.worktree('one', { 'a.txt': lines({ 2: 'one' }) });
  project.world.write('a.txt', lines({ 2: 'mine' }));
  project.world.commit();
  return { ...project, one };
}

test('a conflict is handed back with markers, and lands once the agent has resolved it', async () => {
  const project = await withConflict({
    settings: sandboxWorks ? { sandbox: { enabled: true } } : AUTO,
    script: [
      bash("grep -q '^>>>>>>> main' a.txt && echo both > a.txt && git add a.txt"),
      says('Ok'),
    ],
  });
  await project.land('one');
  const { sessionId } = await project.call('landing/handBack', { name: 'one' });
  const ended = Promise.withResolvers();
  await project.client.subscribe('session', { sessionId }, ({ type, end }) => {
    if (type === 'run_end') ended.resolve(end);
  });
  expect((await project.latest('one')).state).toBe('handed_back');
  await expect(project.call('landing/handBack', { name: 'one' })).rejects.toThrow('no failed');
  expect(await ended.promise).toMatchObject({ cause: 'done' });
  expect(await project.land('one')).toMatchObject({ state: 'landed' });
  expect(asked(project.world)).toMatch(/conflicts in:\\n- a\.txt/);
  expect(project.world.read('a.txt')).toBe('both\n');
});

test('the setting hands failures back until they are mended, or the rounds are used up', async () => {
  const project = await withConflict({
    settings: AUTO,
    worktree: {
      handBackRounds: 2,
      check: 'test -f fixed -a ! -f bad || { echo it is $((6*7)); false; }',
    },
    script: [
      bash('echo both > a.txt'),
      says('1'),
      bash('touch fixed'),
      says('2'),
      says('3'),
      says('4'),
    ],
  });
  expect(await project.land('one')).toMatchObject({ state: 'landed', round: 2 });
  expect(asked(project.world, -1)).toContain('it is 42');
  project.one.write('bad', '');
  expect(await project.land('one')).toMatchObject({ state: 'check_failed', round: 2 });
  expect(project.world.model.requests).toHaveLength(6);
});

test('a handed-back agent that waits for its job has not finished', async () => {
  const project = await withConflict({
    settings: AUTO,
    worktree: { handBackRounds: 1 },
    script: (_request, index) => {
      // The job ends only once the turn that started it has.
      if (index === 1) void agentAtRest().then(() => project.world.write('../go', ''));
      const command = 'echo; until [ -e ~/go ]; do sleep 0.05; done';
      return (
        [calls('job_start', { command, wake: true }), says('I wait'), bash('echo both > a.txt')][
          index
        ] ?? says('Done')
      );
    },
  });
  const agent = await Agent.open(project.world, project.engine, { folder: project.one.path });
  const agentAtRest = () => expect.poll(() => agent.state.status).toBe('done');
  expect(await project.land('one')).toMatchObject({ state: 'landed', round: 1 });
  expect(project.world.read('a.txt')).toBe('both\n');
});

test('with nobody to ask, what a handed-back agent asks for is refused, and its questions are left to it', async () => {
  const project = await withConflict({
    settings: { permissions: { mode: 'ask' } },
    worktree: { handBackRounds: 1 },
    script: [
      bash('echo both > a.txt'),
      calls('ask_user', { question: 'Whose line?' }),
      says('I may not.'),
    ],
  });
  const landing = await project.land('one', { unattended: true });
  expect(landing).toMatchObject({ state: 'conflict', files: ['a.txt'], round: 1 });
  expect(asked(project.world, -1)).toContain('Nobody can answer');
});

test('a worktree whose agent is working does not land', async () => {
  const project = await openProject({
    script: [bash('touch x')],
    settings: { permissions: { mode: 'ask' } },
  });
  const one = await project.worktree('one', { one: '1' });
  const agent = await Agent.open(project.world, project.engine, { folder: one.path });
  await agent.send('Go');
  await agent.approval();
  expect((await project.land('one')).problem).toMatch(/An agent is working/);
});

test('an update merges the base, over what set-up changed, and only if it fits', async () => {
  const project = await openProject({ files: { lock: '1' }, worktree: { setup: 'echo 2 > lock' } });
  const { world, call } = project;
  const one = await project.worktree('one', { 'a.txt': lines({ 2: 'one' }), image: '\0one' });
  expect(await call('landing/update', { name: 'one' })).toEqual({ changed: false, conflicts: [] });
  world.write('a.txt', lines({ 25: 'mine' }));
  world.write('lock', '3');
  world.commit();
  expect(await call('landing/update', { name: 'one' })).toEqual({ changed: true, conflicts: [] });
  expect([one.read('a.txt'), one.read('lock')]).toEqual([lines({ 2: 'one', 25: 'mine' }), '3']);

  world.write('image', '\0mine');
  world.commit();
  expect((await call('landing/update', { name: 'one' })).conflicts).toEqual(['image']);
  expect([one.git('status', '--porcelain'), (await project.latest('one')).state]).toEqual([
    '',
    'conflict',
  ]);
  await call('landing/update', { name: 'one', withMarkers: true });
  expect(await project.land('one')).toMatchObject({ state: 'conflict', files: ['image'] });
  one.git('add', 'image');
  expect((await project.land('one')).state).toBe('landed');
  expect(world.read('image')).toBe('\0one');
});

test("a message is drafted apart from the conversation, in the project's own folder too", async () => {
  const project = await openProject({
    settings: { permissions: { deny: ['read(private.txt)'] } },
    script: [says('Done'), says('```\nGreet the reader\n```'), says('Again')],
  });
  const { world, client } = project;
  const agent = await Agent.open(world, project.engine);
  await agent.run('Say hello');
  world.write('hello.txt', 'hello there');
  world.write('private.txt', 'not for models');
  world.write('.npmrc', '//npm.example.com/:_authToken=dummy-registry-token\n');
  const target = { sessionId: agent.id };
  expect(await client.call('commit/draft', { target })).toEqual({
    message: 'Greet the reader',
    files: ['.npmrc', 'hello.txt', 'private.txt'],
    problem: null,
  });
  expect(world.model.requests[1].toolNames).toEqual([]);
  const { purposes } = await client.call('usage/report', { days: 7 });
  expect(purposes.map(({ purpose }) => purpose).sort()).toEqual(['commit', 'conversation']);
  expect(asked(world, 1)).toContain('+hello there');
  expect(asked(world, 1)).not.toMatch(/not for models|dummy-registry-token/);
  expect(agent.state.status).toBe('done');

  project.git('add', 'hello.txt');
  project.program('.git/hooks/commit-msg', 'grep -q Greet "$1"');
  await expect(client.call('commit/create', { target, message: 'No' })).rejects.toThrow(
    'commit-msg',
  );
  expect(project.git('status', '--porcelain')).toBe('A  hello.txt\n?? .npmrc\n?? private.txt');
  await client.call('commit/create', { target, message: 'Greet you' });
  expect([project.git('log', '-1', '--format=%s'), project.git('status', '-s')]).toEqual([
    'Greet you',
    '',
  ]);
  await expect(client.call('commit/create', { target, message: 'Greet' })).rejects.toThrow(
    'nothing',
  );
  await agent.run('More');
  expect(asked(world, 2)).not.toContain('Greet');
});

test('without a model the message is plain, and a first commit can be made', async () => {
  const project = await openProject({ api: null });
  const target = { sessionId: (await Agent.open(project.world, project.engine)).id };
  project.world.write('src/b.txt', 'b');
  expect(await project.client.call('commit/draft', { target })).toMatchObject({
    message: 'Update b.txt',
    problem: expect.stringContaining('No model'),
  });
  project.git('checkout', '--orphan', 'new');
  await project.client.call('commit/create', { target, message: 'Start' });
  expect(project.git('ls-tree', '-r', '--name-only', 'new')).toBe('a.txt\nsrc/b.txt');
});
