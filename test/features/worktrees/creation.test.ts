import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkName, folderNameOf, nameFrom } from '../../../main/engine/workspace/worktree-names';
import { suggestScripts } from '../../../main/features/worktrees/suggestions';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { calls } from '../../support/world';
import { startProject } from '../../support/worktrees';

const text = (path) => readFileSync(path, 'utf8');

test('no name that is accepted leaves the folder, and every prompt gives one', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'ab./\\-+ é:') }), (name) => {
      checkName(nameFrom(name));
      try {
        checkName(name);
      } catch (error) {
        return void expect(error.message).toContain('cannot name a worktree');
      }
      expect(dirname(join('/root', folderNameOf(name)))).toBe('/root');
    }),
  );
});

test('-p --worktree makes it, sets it up, and works in the same subfolder of it', async () => {
  const world = await createWorld({
    files: {
      '.gitignore': '*.env\nready\n',
      '.worktreeinclude': '\ufefflocal.env\r\n',
      'app/a': '',
      'app/local.env': 'A=1\n',
      'other.env': '',
    },
    settings: { worktree: { setup: 'echo setting up; echo $COPPICE_PORT > ready' } },
    script: [calls('bash', { command: 'pwd; cat local.env ready; echo $COPPICE_PORT; ls ..' })],
  });
  const { status, stderr } = await world.run(
    ['-p', 'Go', '--worktree', 'fix/login', '--permission', 'auto'],
    { cwd: world.path('app') },
  );
  expect([status, stderr]).toEqual([0, expect.stringContaining('setting up')]);
  const [{ path, branch, port }] = JSON.parse(
    (await world.run(['worktree', 'list', '--json'])).stdout,
  );
  expect(world.results[0].split('\n')).toEqual([
    join(path, 'app'),
    'A=1',
    String(port),
    String(port),
    'app',
  ]);
  expect([branch, world.git('status', '--porcelain')]).toEqual(['coppice/fix/login', '']);
});

test('ten at once each get a name, a branch and ports of their own', async () => {
  const { call } = await startProject();
  const made = await Promise.all(
    Array.from({ length: 10 }, () => call('worktree/create', { about: 'Fix the cart' })),
  );
  for (const key of ['name', 'branch', 'path', 'port'])
    expect(new Set(made.map((each) => each[key])).size).toBe(10);
  expect(made.map(({ name }) => name)).toContain('fix-cart-10');
});

test('a name or a branch that is taken is refused, and no tip moves', async () => {
  const { world, call, make } = await startProject();
  await make('one');
  world.git('branch', 'coppice/old');
  const tip = world.git('rev-parse', 'coppice/old');
  world.commit();
  await expect(call('worktree/create', { name: 'ONE' })).rejects.toThrow('already a worktree');
  await expect(call('worktree/create', { name: 'old' })).rejects.toThrow('coppice/old exists');
  await expect(call('worktree/create', { name: 'one/deeper' })).rejects.toThrow(
    'beside the branch',
  );
  await expect(call('worktree/create', { name: 'x', base: 'main~1' })).rejects.toThrow('no branch');
  await expect(call('worktree/create', { name: 'x', branch: 'main' })).rejects.toThrow(
    'Cannot make',
  );
  expect([world.git('rev-parse', 'coppice/old'), (await call('worktree/list')).length]).toEqual([
    tip,
    1,
  ]);
});

test('without a commit, or without git, the agent does not fall back on the folder', async () => {
  const world = await createWorld({ git: false });
  const run = () => world.run(['-p', 'Go', '--worktree', 'x']);
  expect(await run()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not in a git repository'),
  });
  world.git('init', '-q');
  expect(await run()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no commit yet'),
  });
  expect(world.model.requests).toEqual([]);
});

test('it can start from the fetched base, an existing branch, or uncommitted changes', async () => {
  const { world, make } = await startProject();
  world.git('clone', '-q', '.', '../origin');
  world.git('remote', 'add', 'origin', world.path('../origin'));
  world.write('../origin/new.txt', 'remote');
  world.git('-C', '../origin', 'add', '.');
  world.git('-C', '../origin', 'commit', '-qm', 'Remote');
  world.git('branch', 'feature');
  world.write('a.txt', 'edited\n');
  world.write('draft.txt', 'draft');
  const before = [world.git('rev-parse', 'main'), world.git('status', '--porcelain')];

  expect(text((await make('fresh', { fetch: true })).at('new.txt'))).toBe('remote');
  expect((await make('old', { branch: 'feature' })).git('branch', '--show-current')).toBe(
    'feature',
  );
  expect((await make('mine', { withChanges: true })).git('status', '--porcelain')).toBe(
    'M a.txt\n?? draft.txt',
  );
  expect([world.git('rev-parse', 'main'), world.git('status', '--porcelain')]).toEqual(before);
});

test('linked folders stay out of git, and one that leads back to the main checkout is warned of', async () => {
  const { world, make } = await startProject({
    files: { '.gitignore': 'node_modules/\n', 'packages/ui/index.js': '' },
    worktree: { link: ['node_modules', '../outside'] },
  });
  mkdirSync(world.path('node_modules/@shop'), { recursive: true });
  symlinkSync('../../packages/ui', world.path('node_modules/@shop/ui'));
  const made = await make('one');
  expect([realpathSync(made.at('node_modules')), made.git('status', '--porcelain')]).toEqual([
    world.path('node_modules'),
    '',
  ]);
  expect(made.warnings).toEqual([
    expect.stringContaining('@shop/ui to the main checkout'),
    expect.stringContaining('not inside'),
  ]);
});

test('generated git hooks and submodules work in it', async () => {
  const { world, call, make } = await startProject({ files: { '.gitignore': '.hooks/\n' } });
  world.write('.hooks/pre-commit', '#!/bin/sh\nexit 1\n');
  chmodSync(world.path('.hooks/pre-commit'), 0o755);
  world.git('init', '-q', '../library');
  world.write('../library/code', 'library');
  world.git('-C', '../library', 'add', '.');
  world.git('-C', '../library', 'commit', '-qm', 'One');
  world.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', '../library');
  world.commit();
  world.git('config', 'core.hooksPath', '.hooks');
  const made = await make('one');
  expect(text(made.at('library/code'))).toBe('library');
  expect(() => made.git('commit', '--allow-empty', '-m', 'Refused')).toThrow();
  expect(await call('worktree/holdings', { name: 'one' })).toEqual([]);
  made.write('library/code', 'edited');
  expect(await call('worktree/holdings', { name: 'one' })).toMatchObject([
    { kind: 'submodule', what: 'library/code' },
  ]);
});

test('an agent waits for the set-up, and one that fails is reported and can be run again', async () => {
  const { world, engine, call } = await startProject({
    worktree: { setup: 'until [ -e "$HOME/go" ]; do sleep 0.02; done; echo no luck; exit 3' },
  });
  const { folder } = await call('worktree/create', { name: 'one' });
  const agent = await Agent.open(world, engine, { folder });
  await agent.send('Go');
  world.write('../go', '');
  expect((await agent.ended()).error).toMatch(/could not be set up.*no luck/s);
  expect([world.model.requests, (await call('worktree/list'))[0].state]).toEqual([[], 'failed']);
  await call('worktree/saveScripts', { setup: 'true' });
  expect((await call('worktree/ready', { name: 'one' })).state).toBe('ready');
});

test('one that was deleted by hand stops its agent, and comes back at its branch', async () => {
  const { call, make } = await startProject();
  const made = await make('one');
  const agent = await made.agent();
  made.write('kept.txt', 'x');
  made.git('add', '.');
  made.git('commit', '-qm', 'Work');
  rmSync(made.path, { recursive: true });
  expect((await call('worktree/list'))[0].state).toBe('missing');
  await expect(agent.send('Go')).rejects.toThrow('has been deleted');
  await call('worktree/ready', { name: 'one' });
  expect(existsSync(made.at('kept.txt'))).toBe(true);
});

test('/worktree takes the conversation in and out', async () => {
  const { world, engine, call } = await startProject();
  const follow = async (agent, command) =>
    Agent.open(world, engine, { resume: (await agent.send(command)).action.sessionId });
  const first = await Agent.open(world, engine);
  await first.run('Before');
  const inside = await follow(first, '/worktree create fix/cart');
  await inside.run('Inside');
  const { system, userTexts } = world.model.requests.at(-1);
  expect([system, userTexts[0]]).toEqual([expect.stringContaining('fix+cart'), 'Before']);
  expect((await inside.send('/worktree list')).view.rows[0][0]).toBe('fix/cart');

  world.write(`../${inside.state.cwd.slice(world.root.length)}/notes`, 'work');
  await expect(inside.send('/worktree exit --remove')).rejects.toThrow('notes');
  expect((await follow(inside, '/worktree exit --remove --discard')).state.cwd).toBe(world.project);
  expect(await call('worktree/list')).toEqual([]);
});

test.each([
  [
    { 'package.json': '{"scripts":{"dev":"vite","test":"vitest"}}', 'pnpm-lock.yaml': '' },
    { run: 'pnpm run dev', check: 'pnpm run test' },
  ],
  [{ 'package.json': '{ broken' }, {}],
  [{ 'go.mod': '' }, { check: 'go test ./...' }],
  [{ Makefile: 'all:\ntest:\n' }, { check: 'make test' }],
])('the manifest suggests commands (%#)', async (files, expected) => {
  const { project } = await createWorld({ git: false, files });
  expect(await suggestScripts(project, '')).toEqual(expected);
});

test('a name that git cannot keep beside another is explained, or numbered', async () => {
  const { world, call, make } = await startProject();
  // A tag of the same name must not hide the base.
  world.git('tag', 'main');
  await make('fix/login');
  for (const name of ['fix', 'fix/login/more'])
    await expect(make(name)).rejects.toThrow('beside the branch coppice/fix/login');
  expect(await call('worktree/create', { about: 'Fix' })).toMatchObject({
    name: 'fix-2',
    base: 'main',
  });
});

test('a set-up is not tried again under the hands of an agent', async () => {
  const { world, engine, call } = await startProject({
    worktree: { setup: 'false' },
    script: [{ hang: true }],
  });
  const { folder } = await call('worktree/create', { name: 'one' });
  await expect(call('worktree/ready', { name: 'one' })).rejects.toThrow('could not be set up');
  const agent = await Agent.open(world, engine, { folder });
  await agent.send('Go');
  await expect.poll(() => agent.requests).toHaveLength(1);
  await expect(call('worktree/ready', { name: 'one' })).rejects.toThrow('Stop it first');
});

test('agents with like tasks are told apart, also after a restart, and commit under their task', async () => {
  const { world, engine, call } = await startProject();
  const start = async (on, about) => {
    const { name, folder } = await on
      .connect()
      .call('worktree/create', { folder: world.project, about });
    const agent = await Agent.open(world, on, { folder });
    await agent.run(about);
    writeFileSync(join(folder, name), '');
    return [name, agent.state.title];
  };
  const task = (part) => `Please add tests.\nCover the ${part} module.`;
  expect(await start(engine, task('cart'))).toEqual(['add-tests', 'Add tests']);
  expect(await start(engine, task('cart'))).toEqual(['add-tests-2', 'Add tests · 2']);
  await call('landing/land', { names: ['add-tests-2'], method: 'squash' });
  expect(world.git('log', '-1', '--format=%s').trim()).toBe('Add tests');
  await engine.close();
  expect(await start(await startEngine(world), task('billing'))).toEqual([
    'add-tests-billing',
    'Add tests · billing',
  ]);
});
