// The set-up that lockfiles call for.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../landing/project';
import { sandboxWorks } from '../../support/sandbox-works';
import { startProject } from '../../support/worktrees';
import { npmProject, WITH_SECOND } from './npm-project';

const ALWAYS = { install: 'always' };
const NEEDS_TINY = `node -e "require('tiny')"`;

test.skipIf(!sandboxWorks)(
  'a subfolder gets the packages of the lockfile above, in the sandbox, and none of them is work',
  async () => {
    const files = {
      ...npmProject({ postinstall: 'echo out > "$HOME/escaped"; true' }),
      'apps/web/a.txt': '',
    };
    // Not even this lets what nobody has asked for out of the sandbox.
    const worktree = { sandbox: false, check: NEEDS_TINY };
    const { world, call, make } = await startProject({
      files,
      worktree,
      settings: { sandbox: {} },
    });
    const one = await make('one', { folder: world.path('apps/web') });
    expect([one.lacks, existsSync(one.at('node_modules/tiny'))]).toEqual([[], true]);
    expect([one.git('status', '--porcelain'), world.has('../escaped')]).toEqual(['', false]);
    expect(await call('worktree/holdings', { name: 'one' })).toEqual([]);

    // As after an agent's own `npm ci`.
    rmSync(one.at('node_modules'), { recursive: true });
    one.write('node_modules/tiny/index.js', '');
    one.write('apps/web/new.txt', '');
    expect((await call('landing/land', { names: ['one'] }))[0].state).toBe('landed');
    expect(world.git('diff', '--name-only', 'main^', 'main', '--')).toBe('apps/web/new.txt\n');
    expect(world.has('../escaped')).toBe(false);
  },
);

test.skipIf(!sandboxWorks)('a host that an install may not reach is named', async () => {
  const postinstall = 'curl -fsS https://packages.invalid/';
  const { world } = await startProject({
    files: npmProject({ postinstall }),
    settings: { sandbox: {} },
  });
  expect((await world.run(['worktree', 'create', 'one'])).stderr).toContain(
    'blocked packages.invalid, which sandbox.allowedDomains does not name',
  );
});

test("without a sandbox none of the project's code runs until the user allows it", async () => {
  const files = npmProject({ postinstall: 'echo >> "$HOME/ran"' });
  files['.coppice/config.json'] = JSON.stringify({ worktree: ALWAYS });
  const { world, call, make } = await startProject({ files });
  expect(await call('worktree/setUp', { branch: 'main' })).toMatchObject({
    isConfined: false,
    installs: [{ source: 'package-lock.json', command: 'npm ci', problem: null }],
  });
  const one = await make('one');
  expect([one.state, world.has('../ran')]).toEqual(['ready', false]);
  expect(one.lacks).toEqual([{ problem: expect.stringContaining('worktree.install') }]);

  await call('worktree/saveSetUp', { install: 'always' });
  expect((await call('worktree/install', { name: 'one' })).lacks).toEqual([]);
  await call('worktree/saveSetUp', { install: 'never' });
  expect([(await make('two')).lacks, world.read('../ran')]).toEqual([[], '\n']);
});

test('an install that fails, or is skipped, leaves the agent free to work and tells it once', async () => {
  const postinstall =
    'test -e "$HOME/hang" && touch "$HOME/began" && sleep 600; echo No luck; false';
  const project = await openProject({ files: npmProject({ postinstall }), worktree: ALWAYS });
  const { world, call } = project;
  const run = await world.run(['-p', 'Go', '--worktree', 'one']);
  expect([run.status, run.stderr]).toEqual([0, expect.stringContaining('(npm ci) failed')]);
  await world.run(['-p', 'On', '-c', '--worktree', 'one']);
  const told = world.model.requests.at(-1).userTexts.join();
  expect(told.match(/`npm ci` failed|^No luck/gm)).toEqual(['`npm ci` failed', 'No luck']);

  world.write('../hang', '');
  await call('worktree/create', { name: 'two' });
  await project.reaches('began');
  await call('worktree/skipInstalls', { name: 'two' });
  expect(await call('worktree/ready', { name: 'two' })).toMatchObject({
    state: 'ready',
    lacks: [{ problem: 'The set-up from package-lock.json was skipped.' }],
  });
});

test('a check that fails behind a changed lockfile gets the packages, and a restore keeps them', async () => {
  const worktree = { ...ALWAYS, check: `node -e "require('second')"` };
  const { call, make } = await startProject({ files: npmProject(), worktree });
  const one = await make('one');
  for (const [path, text] of Object.entries(WITH_SECOND)) one.write(path, text);
  one.write('fixture/node_modules/a.js', '');
  expect((await call('check/run', { name: 'one' })).passed).toBe(true);
  expect(one.git('status', '--porcelain')).toContain('?? fixture/');
  expect(readFileSync(one.at('package-lock.json'), 'utf8')).toBe(WITH_SECOND['package-lock.json']);

  one.write('node_modules/patched/index.js', 'mine');
  await call('worktree/remove', { name: 'one', discard: true });
  const [{ id }] = await call('worktree/removed');
  await make('one');
  const { name } = await call('worktree/restore', { name: id });
  const { path } = await call('worktree/ready', { name });
  expect(readFileSync(join(path, 'node_modules/patched/index.js'), 'utf8')).toBe('mine');
});

test('the check finds the virtual environment that set-up made, which is no work', async () => {
  const project = await openProject({
    files: { 'api/uv.lock': '' },
    worktree: { ...ALWAYS, check: 'cd api && own-tool' },
    prepare: (_world, program) =>
      program(
        '../bin/uv',
        'echo >> ~/runs; mkdir -p .venv/bin; : > .venv/pyvenv.cfg; ' +
          'printf "#!/bin/sh\\n" > .venv/bin/own-tool; chmod +x .venv/bin/own-tool',
      ),
  });
  const one = await project.worktree('one', { work: '' });
  expect([one.git('status', '--porcelain'), project.world.read('../runs')]).toEqual([
    '?? work',
    '\n',
  ]);
  expect((await project.call('check/run', { name: 'one' })).passed).toBe(true);
  expect((await project.land('one')).state).toBe('landed');
});

test('ignored settings are offered, and copied once they are chosen', async () => {
  const { world, call, make } = await startProject({
    files: { '.gitignore': '.env*\nout/\n', '.worktreeinclude': '.env.test' },
    settings: { permissions: { deny: ['read(.env.secret)'] } },
  });
  const names = [
    '.env.local',
    '.env.test',
    '.env.secret',
    '.env.production',
    'out/.env',
    '[a]/.env',
  ];
  for (const name of [...names, '[a]/kept']) world.write(name, 'DUMMY');
  const offered = async () => (await call('worktree/setUp')).localSettings.map(Object.values);
  expect(await offered()).toEqual([
    ['.env.local', false, false],
    ['.env.test', true, true],
    ['[a]/.env', false, false],
  ]);
  await call('worktree/saveSetUp', { copy: { '.env.local': true, '[a]/.env': true } });
  await call('worktree/saveSetUp', { copy: { '.env.local': false } });
  expect((await offered()).map(([, isCopied]) => isCopied)).toEqual([false, true, true]);
  const one = await make('one');
  expect(names.filter((name) => existsSync(one.at(name)))).toEqual(['.env.test', '[a]/.env']);
  expect(await call('worktree/holdings', { name: 'one' })).toEqual([]);
});

test("a project further down is not the check's environment, and no excuse for a failure", async () => {
  const project = await openProject({
    files: { 'tools/uv.lock': '', 'other/poetry.lock': '' },
    worktree: { ...ALWAYS, check: 'test -z "$VIRTUAL_ENV" && test -e fixed' },
    prepare(_world, program) {
      program('../bin/uv', 'mkdir -p .venv; : > .venv/pyvenv.cfg');
      program('../bin/poetry', 'exit 1');
    },
  });
  const one = await project.worktree('one', { work: '' });
  const { state, lacksSetUp } = await project.land('one');
  expect([state, lacksSetUp]).toEqual(['check_failed', undefined]);
  one.write('fixed', '');
  expect((await project.land('one')).state).toBe('landed');
});
