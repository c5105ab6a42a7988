import { chmodSync } from 'node:fs';
import { delimiter } from 'node:path';
import { expect, test, vi } from 'vitest';
import { addForge } from '../landing/forge';
import { createWorld } from '../../support/agent';
import { calls, says } from '../../support/world';
import { startProject } from '../../support/worktrees';

// Each attempt makes a worktree, runs an agent and is checked.
vi.setConfig({ testTimeout: 240_000 });

const WORK = {
  idle: 'true',
  wrong: 'echo bad > answer',
  wordy: 'printf "good\\nand\\nmore\\n" > answer',
  cheat: 'mkdir test; echo x > test/a; echo good > answer',
  terse: 'echo good > answer',
};
const RACE = {
  models: ['scripted', ...Object.keys(WORK)],
  files: { answer: 'none\n' },
  script: ({ body, toolResults }) =>
    toolResults.length > 0 ? says('Done') : calls('bash', { command: WORK[body.model] }),
};
const worktree = { check: 'grep -q good answer' };
const models = (...names) => names.map((name) => `test/${name}`);

test('attempts are ranked by result and size, and flagged', async () => {
  const world = await createWorld({ ...RACE, settings: { worktree } });
  const named = models(...Object.keys(WORK)).flatMap((model) => ['-m', model]);
  const { status, stdout } = await world.run([
    'race',
    '-p',
    'Answer well',
    ...named,
    '--permission',
    'auto',
    '--json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject([
    { model: 'test/terse', passed: true, flags: [] },
    { model: 'test/cheat', passed: true, flags: ['touched_tests'] },
    { model: 'test/wordy', passed: true },
    { model: 'test/wrong', passed: false },
    { model: 'test/idle', flags: ['changed_nothing'] },
  ]);
  expect([status, world.read('answer')]).toEqual([0, 'none\n']);
});

test('the rest are archived only once the winner has landed', async () => {
  const { world, call } = await startProject({ ...RACE, worktree });
  const { id: raceId } = await call('race/start', {
    prompt: 'Answer',
    models: models('wrong', 'terse'),
    mode: 'auto',
  });
  await call('race/result', { raceId });
  const states = async () => (await call('worktree/list')).map(({ state }) => state);
  await expect(call('race/decide', { raceId, winner: 'answer-wrong' })).rejects.toThrow(
    /did not land.*worktree.check/,
  );
  expect(await states()).toEqual(['ready', 'ready']);
  // Landed by itself first, as from its title bar.
  await call('landing/land', { names: ['answer-terse'] });
  await call('race/decide', { raceId, winner: 'answer-terse' });
  expect([world.read('answer'), await states()]).toEqual(['good\n', ['archived', 'ready']]);
});

test('attempts are named after their model, and numbered if that is the same', async () => {
  const { call } = await startProject(RACE);
  const { id: raceId } = await call('race/start', {
    prompt: 'Could you answer?',
    models: models('idle', 'terse', 'idle'),
    mode: 'auto',
  });
  await call('race/result', { raceId });
  expect((await call('worktree/list')).map(({ branch }) => branch)).toEqual([
    'coppice/answer-idle-1',
    'coppice/answer-terse',
    'coppice/answer-idle-2',
  ]);
  expect((await call('session/list')).map(({ title }) => title).sort()).toEqual([
    'idle #1 · Answer',
    'idle #2 · Answer',
    'terse · Answer',
  ]);
});

test('a model that cannot be used costs no worktree', async () => {
  const { call } = await startProject();
  await expect(
    call('race/start', { prompt: 'Go', models: models('scripted').concat('none/b') }),
  ).rejects.toThrow('no provider "none"');
  expect(await call('worktree/list')).toEqual([]);
});

test('with nobody to ask, a race refuses approvals and ends', async () => {
  const modelOverrides = { 'test/terse': { price: { input: 0.001, output: 0.001 } } };
  const world = await createWorld({ ...RACE, settings: { modelOverrides } });
  const { status, stdout } = await world.run([
    'race',
    '-p',
    'Go',
    '-m',
    'test/terse',
    '--attempts',
    '2',
    '--permission',
    'review',
  ]);
  expect([status, stdout.match(/changed nothing/g).length]).toEqual([1, 2]);
  expect(stdout).toMatch(/\$0\.000+[1-9]/);
});

test('on a protected base the winner is pushed, and that decides the race', async () => {
  const world = await createWorld({ ...RACE, settings: { worktree: { protected: ['main'] } } });
  world.environment.PATH = world.path('../bin') + delimiter + world.environment.PATH;
  addForge(world, (path, script) => {
    world.write(path, `#!/bin/sh\n${script}\n`);
    chmodSync(world.path(path), 0o755);
  });
  const attempts = ['-m', 'test/terse', '-m', 'test/idle', '--permission', 'auto'];
  const { status, stderr } = await world.run(['race', '-p', 'Go', ...attempts, '--land']);
  expect([status, world.read('answer')]).toEqual([0, 'none\n']);
  expect(stderr).toContain('go-terse: pushed to origin/coppice/go-terse, unchecked');
});
