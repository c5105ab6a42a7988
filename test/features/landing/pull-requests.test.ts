import { expect, test } from 'vitest';
import { says } from '../../support/world';
import { addForge, PULL_REQUEST } from './forge';
import { openProject } from './project';

test("a protected base gets a pull request of the result, checked on the remote's base", async () => {
  const project = await openProject({
    prepare: addForge,
    worktree: { protected: ['main'], check: 'test -f theirs -a ! -f bad' },
    script: [says('Looking')],
  });
  const { world, git } = project;
  const pushed = () => git('-C', '../remote.git', 'ls-tree', '--name-only', 'coppice/one');
  const one = await project.worktree('one', { one: '1' });
  const theirs = await project.worktree('theirs', { theirs: '' });
  theirs.git('add', '-A');
  theirs.git('commit', '-m', 'Theirs');
  theirs.git('push', 'origin', 'HEAD:main');
  const before = project.tip();
  expect(await project.land('one', { message: '--Add one\n\nBecause.' })).toMatchObject({
    state: 'pushed',
    pullRequest: { url: PULL_REQUEST, ci: 'pending' },
  });
  expect([project.tip(), pushed()]).toEqual([before, 'a.txt\none\ntheirs']);

  world.write(
    '../checks',
    '[{"context":"lint","state":"SUCCESS"},{"name":"unit","conclusion":"FAILURE"}]',
  );
  expect((await project.latest('one')).pullRequest).toMatchObject({
    ci: 'failing',
    failing: ['unit'],
  });
  const { sessionId } = await project.call('landing/handBack', { name: 'one' });
  await expect
    .poll(() => JSON.stringify(world.model.requests[0]?.body ?? ''))
    .toMatch(/CI fails.*unit/);
  await project.client.call('session/stop', { sessionId });

  one.write('two', '2');
  expect((await project.land('one', { method: 'squash' })).state).toBe('pushed');
  expect(world.read('../created')).toBe(
    'pr|create|--base|main|--head|coppice/one|--title|--Add one|--body|Because.|',
  );
  one.write('bad', '');
  expect((await project.land('one')).state).toBe('check_failed');
  expect(pushed()).toBe('a.txt\none\ntheirs\ntwo');

  one.git('rm', 'bad');
  theirs.git('commit', '--allow-empty', '-m', 'A reviewer was here');
  theirs.git('push', '--force', 'origin', 'HEAD:coppice/one');
  expect((await project.land('one')).problem).toMatch(/Cannot push/);
  expect(pushed()).toBe('a.txt\ntheirs');
});

test.each([
  ['git@work-alias:someone/shop.git', 'someone:coppice/one'],
  ['https://token@forge.invalid/someone/shop/', 'someone:coppice/one'],
  ['ssh://git@forge.invalid:2222/acme/shop.git', 'coppice/one'],
  ['https://forge.invalid/former/shop', 'coppice/one'],
])('a branch that is pushed to %s is proposed as %s', async (address, head) => {
  const project = await openProject({ prepare: addForge });
  const { world, git } = project;
  git('clone', '--quiet', '--bare', '.', '../mine.git');
  git('remote', 'add', 'mine', address);
  git('config', `url.${world.path('../mine.git')}.insteadOf`, address);
  git('config', 'branch.main.pushRemote', 'mine');
  await project.worktree('one', { one: '1' });
  expect((await world.run(['worktree', 'push', 'one'])).status).toBe(0);
  expect(git('-C', '../mine.git', 'ls-tree', '--name-only', 'coppice/one')).toBe('a.txt\none');
  expect(world.read('../viewed').split('\n')[0]).toBe(head);
  expect(world.read('../created')).toContain(`|--head|${head}|`);
});

test('the command line lands, reverts, pushes, and says what went wrong', async () => {
  const project = await openProject();
  const { world } = project;
  const run = (...args) => world.run(['worktree', ...args]);
  await project.worktree('one', { 'a.txt': 'one' });
  const two = await project.worktree('two', { 'a.txt': 'two' });
  expect(await run('land', 'one', 'two', '--squash')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/one: landed.*unchecked/),
    stderr: expect.stringMatching(/two: conflicts with main.*\n {2}a\.txt/),
  });
  expect((await run('revert', 'one')).status).toBe(0);
  expect((await project.land('two', { action: 'push' })).problem).toMatch(/no remote/);

  addForge(world, project.program);
  project.program('../bin/gh', 'echo please log in >&2; exit 4');
  expect(await run('push', 'two')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('No pull request was opened: please log in'),
  });
  expect(project.git('-C', '../remote.git', 'rev-parse', 'coppice/two')).toBe(
    two.git('rev-parse', 'HEAD'),
  );
});
