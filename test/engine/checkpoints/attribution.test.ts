// Whose change was it?
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { markDoubtful } from '../../../main/engine/checkpoints/attribution';
import { writesOf } from '../../../main/engine/checkpoints/command-writes';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { after, bash, outcomes, undo } from '../../support/undo';
import { calls, says } from '../../support/world';

const FILE = { blob: '', kind: 'file' };
const BOTH = ['src/a b.ts', 'notes.md'];

test.each([
  ['node build.js', BOTH],
  ['sleep 0.5; ls', BOTH],
  ['node notes.md', BOTH],
  ['sh convert.sh -i notes.md', BOTH],
  ['echo x > "a b.ts"; cp notes.md copy', BOTH],
  ['prettier --write .', BOTH],
  ['prettier --write src', BOTH],
  ['mkdir -p src; touch src; cp logo.png src', BOTH],
  ['prettier --write "src/a b.ts"', ['notes.md']],
  ['sed -i s/a/b/ /shop/src/*.ts', ['notes.md']],
  ['cd src && rm a\\ b.ts', ['notes.md']],
  ['rm -r ./src/', ['notes.md']],
  ['cp ../*.ts src', ['notes.md']],
  ['curl -o notes.md localhost', ['src/a b.ts']],
])('in a shared checkout, after `%s`, %j may be someone else’s', async (line, doubtful) => {
  const marked = await markDoubtful(
    BOTH.map((path) => ({ path, before: FILE, after: FILE })),
    { cwd: '/shop', command: await writesOf(line, '/shop'), others: [] },
  );
  expect(marked.filter((change) => change.doubtful).map(({ path }) => path)).toEqual(doubtful);
});

test('a folder that is moved or copied by name is the command’s', async () => {
  const agent = await after([bash('mv a b; mkdir c; cp -r b c')], { files: { 'a/deep/f': '1' } });
  expect(outcomes(await undo(agent))).toEqual({
    'a/deep/f': 'recreated',
    'b/deep/f': 'removed',
    'c/b/deep/f': 'removed',
  });
});

/** An agent whose script has written `made`, and waits until `finish` is called. */
async function whileCommandRuns({ inWorktree, script = [], prepare }) {
  const world = await createWorld({
    files: {
      'notes.md': 'old',
      'gen.sh': 'touch made ~/started; until [ -e ~/go ]; do sleep 0.02; done',
    },
    script: [bash('sh gen.sh; touch named'), ...script],
    settings: { editor: { command: 'true' } },
  });
  const made = inWorktree && (await world.run(['worktree', 'create', 'w', '--json']));
  const folder = made ? JSON.parse(made.stdout).path : world.project;
  const agent = await Agent.open(world, await startEngine(world), {
    folder,
    choices: { mode: 'auto' },
  });
  const at = (name) => `${folder}/${name}`.replace(world.root, '..');
  await prepare?.(agent, at);
  await agent.send('Go');
  await expect.poll(() => world.has('../started')).toBe(true);
  const finish = async () => {
    world.write('../go', '');
    await agent.ended();
  };
  return { world, agent, folder, at, finish };
}

test('in a shared checkout, undo stays with the turn until the user has decided', async () => {
  const { world, agent, finish } = await whileCommandRuns({});
  world.write('notes.md', 'mine');
  await finish();
  const states = [];
  await agent.client.subscribe('changes', { sessionId: agent.id, scope: 'turn' }, ({ changes }) =>
    states.push(changes),
  );
  await expect
    .poll(() => states[0]?.files.map(({ path, doubtful }) => [path, doubtful]))
    .toEqual([
      ['made', true],
      ['named', undefined],
      ['notes.md', true],
    ]);

  for (const flags of [['--dry-run'], [], [], ['--keep']]) {
    expect(await world.run(['undo', ...flags])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Part of the turn stays: made, notes.md'),
    });
  }
  expect([world.read('notes.md'), world.has('named')]).toEqual(['mine', false]);
  expect((await world.run(['undo'])).stderr).toContain('no change to undo');
  expect((await world.run(['undo', '--all', 'made'])).status).toBe(0);
});

test('a file that the agent wrote and a formatter then changed is left whole, or taken back whole', async () => {
  const script = [calls('write', { path: 'new.txt', content: 'a\n' }), bash('sh format.sh')];
  const agent = await after(script, { files: { 'format.sh': 'echo b > new.txt' } });
  expect(outcomes(await undo(agent))).toEqual({ 'new.txt': 'left' });
  expect((await agent.world.run(['undo', '--all'])).status).toBe(0);
  expect(agent.world.has('new.txt')).toBe(false);
});

test('an undo that takes back only part of a file says so', async () => {
  const agent = await after([bash('sed -i.bak s/1/one/ a; rm a.bak'), bash('sh more.sh')], {
    files: { a: '1\n2\n3\n4\n5\n', 'more.sh': 'echo 6 >> a' },
  });
  expect(await agent.world.run(['undo'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('a: restored, but for a change'),
  });
  expect(agent.world.read('a')).toBe('1\n2\n3\n4\n5\n6\n');
});

test("in its own worktree, what a script wrote is the agent's, beside an idle terminal too", async () => {
  const { agent, finish } = await whileCommandRuns({
    inWorktree: true,
    prepare: (agent) => agent.call('terminal/open', { columns: 80, rows: 24 }),
  });
  await finish();
  expect(outcomes(await undo(agent))).toEqual({ made: 'removed', named: 'removed' });
});

test.each([
  [calls('write', { path: 'theirs', content: 'x' }), 'removed'],
  [bash('touch theirs'), 'left'],
])('what an agent in another process writes there is not (%#)', async (step, made) => {
  const { world, agent, folder, finish } = await whileCommandRuns({
    inWorktree: true,
    script: [step],
  });
  await world.run(['-p', 'Write', '--permission', 'auto'], { cwd: folder });
  await finish();
  expect(outcomes(await undo(agent))).toEqual({ made, named: 'removed', theirs: 'left' });
});

test("nor is what a program in Coppice's terminal writes, though it began earlier", async () => {
  const { world, agent, at, finish } = await whileCommandRuns({
    inWorktree: true,
    async prepare(agent) {
      const { id } = await agent.call('terminal/open', { columns: 80, rows: 24 });
      const data =
        "sh -c 'touch ~/typed; until [ -e ~/started ]; do sleep 0.02; done; touch mine'\r";
      await agent.client.call('terminal/write', { terminalId: id, data });
      await expect.poll(() => agent.world.has('../typed')).toBe(true);
    },
  });
  await expect.poll(() => world.has(at('mine'))).toBe(true);
  await finish();
  expect(outcomes(await undo(agent))).toEqual({ made: 'left', mine: 'left', named: 'removed' });
});

test('nor is a file that Coppice has opened in the editor', async () => {
  const { world, agent, at, finish } = await whileCommandRuns({
    inWorktree: true,
    prepare: (agent) => agent.call('editor/open', { path: 'notes.md' }),
  });
  world.write(at('notes.md'), 'mine');
  await finish();
  expect(outcomes(await undo(agent))).toEqual({
    made: 'removed',
    named: 'removed',
    'notes.md': 'left',
  });
});

test('what a job destroys after its call comes back, and later edits are no part of the turn', async () => {
  const command = 'echo; until [ -e ../go ]; do sleep 0.02; done; rm a';
  const agent = await startAgent({
    files: { a: 'only' },
    script: [
      calls('job_start', { command }),
      calls('write', { path: 'b', content: '' }),
      says('Ok'),
    ],
  });
  const { world } = agent;
  await agent.run('Go');
  world.write('../go', '');
  await expect.poll(() => world.has('a')).toBe(false);
  await expect.poll(() => agent.rows.at(-1).kind).toBe('notice');
  await agent.ended();
  await agent.engine.close();
  world.write('mine', '');
  expect(await world.run(['undo', '--all'])).toMatchObject({
    status: 0,
    stdout: 'a: recreated\nb: removed\n',
  });
});

test('in a subfolder of a worktree, all of the worktree is covered', async () => {
  const world = await createWorld({
    files: {
      'app/a': '1',
      lock: '1',
      'lib/b': '1',
      'app/gen.sh': 'echo 2 > ../lock; mkdir -p ../x/y; touch ../x/y/z a',
    },
    script: [bash('sh gen.sh; rm ../lib/b; echo 2 > a')],
  });
  const { path: top } = JSON.parse((await world.run(['worktree', 'create', 'w', '--json'])).stdout);
  const agent = await Agent.open(world, await startEngine(world), {
    folder: `${top}/app`,
    choices: { mode: 'auto' },
  });
  await agent.run('Go');
  expect(outcomes(await undo(agent))).toEqual({
    a: 'restored',
    [`${top}/lock`]: 'restored',
    [`${top}/lib/b`]: 'recreated',
    [`${top}/x/y/z`]: 'removed',
  });
  expect([world.git('-C', top, 'status', '--porcelain'), existsSync(`${top}/x`)]).toEqual([
    '',
    false,
  ]);
});
