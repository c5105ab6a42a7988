// Whose file is it, when set-up or the check runs while someone works?
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../landing/project';

const WAIT = 'touch ~/started; until [ -e ~/go ]; do sleep 0.02; done';
const landed = ({ git }) => git('diff', '--name-only', 'main^', 'main', '--').split('\n');

test("edits made during set-up are work, and what set-up wrote is nobody's", async () => {
  const project = await openProject({
    files: { lock: 'old', config: 'old' },
    worktree: {
      setup: `echo >> ~/runs; echo new > lock; echo new > config; pwd > generated; ${WAIT}`,
    },
  });
  const { world, call } = project;
  const { path } = await call('worktree/create', { name: 'one' });
  await project.reaches('started');
  for (const file of ['a.txt', 'config', 'notes']) writeFileSync(join(path, file), 'mine');
  world.write('../go', '');
  await call('worktree/ready', { name: 'one' });
  const holdings = await call('worktree/holdings', { name: 'one' });
  expect(holdings.map(({ what }) => what)).toEqual(['a.txt', 'config', 'notes']);

  // What it writes is known by now, so it runs only once.
  await project.worktree('two');
  expect([world.read('../runs').length, await call('worktree/holdings', { name: 'two' })]).toEqual([
    3,
    [],
  ]);
  await project.land('one');
  expect(landed(project)).toEqual(['a.txt', 'config', 'notes']);
});

test('what the check writes does not land, and an edit made meanwhile does', async () => {
  const project = await openProject({
    files: { stamp: 'old' },
    worktree: {
      check: `mkdir -p out; date +%N > out/report; echo new > stamp; echo >> work; ${WAIT}`,
    },
  });
  const one = await project.worktree('one', { work: 'work' });
  const checking = project.call('check/run', { name: 'one' });
  await project.reaches('started');
  one.write('notes', 'mine');
  project.world.write('../go', '');
  await checking;
  await project.call('check/run', { name: 'one' });
  await project.land('one');
  expect([landed(project), existsSync(join(one.path, 'out/report'))]).toEqual([
    ['notes', 'work'],
    true,
  ]);
});

test('nor does it when the landing overtakes the check', async () => {
  const project = await openProject({
    worktree: { check: 'echo x > report; test -e ~/started || { touch ~/started; sleep 600; }' },
  });
  await project.worktree('one', { work: 'work' });
  const checking = project.call('check/run', { name: 'one' });
  await project.reaches('started');
  await project.land('one');
  expect([landed(project), await checking]).toEqual([['work'], null]);
});

test('a set-up that was killed is finished by a landing, and its files are still its own', async () => {
  const project = await openProject({ worktree: { setup: `echo x > generated; ${WAIT}` } });
  const { world } = project;
  const creating = world.start(['worktree', 'create', 'one']);
  await project.reaches('started');
  await creating.stop('SIGKILL');
  world.write('../go', '');
  const [{ path }] = await project.call('worktree/list');
  writeFileSync(join(path, 'work'), 'mine');
  await project.land('one');
  expect(landed(project)).toEqual(['work']);
});

test('where someone may have had a hand too, a removal is held back and a landing says so', async () => {
  const project = await openProject({
    files: { '.gitignore': '*.local\nnode_modules/\n', place: '', stamp: '' },
    worktree: {
      setup: `echo x > config; pwd > place; echo $$ > stamp; mkdir -p node_modules; echo x > node_modules/x; ${WAIT}`,
    },
  });
  const { world, call, git } = project;
  const { path } = await call('worktree/create', { name: 'one' });
  await project.reaches('started');
  for (const file of ['config', '.env.local', 'node_modules/x'])
    writeFileSync(join(path, file), 'mine');
  world.write('../go', '');
  await call('worktree/ready', { name: 'one' });
  git('-C', path, 'update-index', '--skip-worktree', 'a.txt');
  writeFileSync(join(path, 'a.txt'), 'hidden');
  const holdings = await call('worktree/holdings', { name: 'one' });
  expect(holdings.map(({ what }) => what).sort()).toEqual([
    '.env.local',
    'a.txt',
    'config',
    'stamp',
  ]);
  const { problem } = await project.land('one');
  expect(problem).toMatch(
    /overlook their edits: a.txt.\nLeft out.*: config\..*\nTaken.*: stamp\.$/,
  );
  expect(landed(project)).toEqual(['stamp']);

  await project.worktree('plain');
  for (const name of ['plain', 'one']) await call('worktree/archive', { name });
  await call('worktree/ready', { name: 'one' });
  expect(readFileSync(join(path, 'node_modules/x'), 'utf8')).toBe('mine');
});
