import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from './project';

function addSubmodule(world) {
  world.git('clone', '--quiet', '--bare', '.', '../library.git');
  const add = ['submodule', 'add', '--quiet', world.path('../library.git'), 'my lib'];
  world.git('-c', 'protocol.file.allow=always', ...add);
  world.commit();
}

test("a submodule's work lands with its commit, and outlives the worktree", async () => {
  const project = await openProject({
    prepare: addSubmodule,
    worktree: { setup: 'touch "my lib/built"', check: 'test -f "my lib/new"' },
  });
  const one = await project.worktree('one', { 'my lib/new': 'work' });
  expect(await project.land('one')).toMatchObject({ state: 'failed', files: ['my lib/new'] });
  one.git('-C', 'my lib', 'add', 'new');
  one.git('-C', 'my lib', 'commit', '-m', 'Work');
  expect(await project.land('one')).toMatchObject({ state: 'landed' });
  await project.call('worktree/remove', { name: 'one' });
  expect([project.world.read('my lib/new'), project.git('status', '-s')]).toEqual(['work', '']);
});

test('files in the folder of a submodule that is not checked out are work', async () => {
  const project = await openProject({ prepare: addSubmodule });
  project.git('submodule', 'deinit', '--all');
  await project.worktree('one', { 'my lib/new': 'work' });
  expect(await project.land('one')).toMatchObject({ state: 'failed', files: ['my lib/'] });
  await expect(project.call('worktree/remove', { name: 'one' })).rejects.toThrow('my lib/');
});

test('a repository that the agent made inside lands neither as nothing nor as a pointer', async () => {
  const project = await openProject();
  const one = await project.worktree('one', { 'app/index.js': 'work' });
  const before = project.tip();
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']])
    one.git('-C', 'app', ...args);
  expect(await project.land('one')).toMatchObject({ state: 'failed', files: ['app/'] });
  one.git('add', '--no-warn-embedded-repo', 'app');
  expect(await project.land('one')).toMatchObject({ state: 'failed', files: ['app'] });
  expect(project.tip()).toBe(before);
  await project.call('worktree/archive', { name: 'one' });
  await expect(project.call('worktree/remove', { name: 'one' })).rejects.toThrow('submodule: app');
  await project.call('worktree/ready', { name: 'one' });

  one.git('rm', '--cached', 'app');
  rmSync(join(one.path, 'app/.git'), { recursive: true });
  await project.land('one');
  expect(project.world.read('app/index.js')).toBe('work');
});

test('a pointer to a commit that exists nowhere does not land', async () => {
  const project = await openProject({ prepare: addSubmodule });
  const one = await project.worktree('one');
  one.git('submodule', 'deinit', '--all');
  one.git('update-index', '--cacheinfo', `160000,${'1'.repeat(40)},my lib`);
  one.git('commit', '-m', 'Point');
  expect(await project.land('one')).toMatchObject({ state: 'failed', files: ['my lib'] });
});

test('the commit of a submodule that is no longer checked out is brought too', async () => {
  const project = await openProject({ prepare: addSubmodule });
  const one = await project.worktree('one', { 'my lib/a.txt': 'work' });
  one.git('-C', 'my lib', 'commit', '-am', 'Work');
  one.git('commit', '-am', 'Point');
  one.git('submodule', 'deinit', '--all');
  expect(await project.land('one')).toMatchObject({ state: 'landed' });
  expect(project.world.read('my lib/a.txt')).toBe('work');
});
