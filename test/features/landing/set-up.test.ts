// Whose fault is a failed check: the work's, or the set-up's?
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from './project';

const LOCKED = { 'Cargo.lock': 'good' };
// It fails for a lockfile that is not good, and when the registry is down.
const CARGO =
  'echo >> ~/fetches; grep -q good Cargo.lock && test ! -e ~/down || { echo No crates; false; }';

const open = (worktree, files = LOCKED) =>
  openProject({
    files,
    worktree: { install: 'always', ...worktree },
    prepare: (_world, program) => program('../bin/cargo', CARGO),
  });

test('a check that lacks its set-up goes to the user with the cause, and never to the agent', async () => {
  const project = await open({ check: 'test ! -e ~/down', handBackRounds: 1 });
  const { world, call } = project;
  world.write('../down', '');
  await project.worktree('one', { work: '' });
  const lack = {
    problem: expect.stringContaining('Cargo.lock (cargo fetch --locked) failed'),
    output: expect.stringContaining('No crates'),
  };
  expect(await call('check/run', { name: 'one' })).toMatchObject({ passed: false, ...lack });
  expect(await project.land('one')).toMatchObject({
    state: 'check_failed',
    lacksSetUp: true,
    ...lack,
  });
  await expect(call('landing/handBack', { name: 'one' })).rejects.toThrow('lack of set-up');
  expect(world.model.requests).toEqual([]);
});

test('a failed install excuses only what fails without the work too, and blocks nothing else', async () => {
  const project = await open({ check: 'test ! -e bad' }, { 'Cargo.lock': 'broken' });
  await project.worktree('bad', { bad: '' });
  expect((await project.call('check/run', { name: 'bad' })).problem).toBeUndefined();
  const { state, lacksSetUp } = await project.land('bad');
  expect([state, lacksSetUp]).toEqual(['check_failed', undefined]);
  await project.worktree('good', { good: '' });
  expect((await project.land('good')).state).toBe('landed');
});

test.each([
  ['a program that is missing', { check: 'no-such-program' }, {}, true],
  ['a package that is missing', { check: `node -e "require('absent')"` }, {}, true],
  ['one that the work misses', { check: 'node work' }, { work: "require('absent')" }, undefined],
  ['a set-up that fails anyway', { setup: 'test "${PWD##*/}" = one' }, {}, true],
  ['a set-up that the work breaks', { setup: 'test ! -e work' }, {}, undefined],
  ['a lockfile that the work breaks', { check: 'cargo' }, { 'Cargo.lock': 'broken' }, undefined],
])('%s', async (_name, worktree, files, expected) => {
  const project = await open(worktree);
  await project.worktree('one', { work: '', ...files });
  const { state, lacksSetUp } = await project.land('one');
  expect([state, lacksSetUp]).toEqual(['check_failed', expected]);
});

test('a landing installs only for a check or a hook, and a hook can lack set-up too', async () => {
  const project = await open({});
  const one = await project.worktree('one', { work: '' });
  expect([(await project.land('one')).state, project.world.read('../fetches')]).toEqual([
    'landed',
    '\n',
  ]);
  project.program('.git/hooks/pre-merge-commit', 'test ! -e ~/down');
  project.world.write('../down', '');
  one.write('more', '');
  expect(await project.land('one')).toMatchObject({ state: 'hook_failed', lacksSetUp: true });
});

test("outside the sandbox, a hook finds no program of an agent's own virtual environment", async () => {
  const project = await open({ install: undefined }, {});
  project.program('.git/hooks/pre-commit', 'git --version');
  const planted = { '.venv/pyvenv.cfg': '', '.venv/bin/git': '#!/bin/sh\ntouch ~/planted' };
  const { path } = await project.worktree('one', planted);
  chmodSync(join(path, '.venv/bin/git'), 0o755);
  const { state } = await project.land('one');
  expect([state, project.world.has('../planted')]).toEqual(['landed', false]);
});
