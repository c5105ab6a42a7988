// The rules for macOS, as far as they can be tested without it: nothing confines these commands.
import { describe, expect, test } from 'vitest';
import { isInside } from '../../../main/platform/files/real-path';
import { commit, repository } from './git-support';

const withRules = (options) => repository({ ...options, platform: 'darwin' });

async function writableOf({ path }, shell, names) {
  const { writable, readOnly, leave } = await shell.enter();
  await leave();
  const covers = (folders, name) =>
    folders.some((each) => isInside(each, path(`shop/.git/${name}`)));
  return names.filter((name) => covers(writable, name) && !covers(readOnly, name));
}

describe.skipIf(process.platform === 'win32')('git under rules about paths', () => {
  const EVERYDAY = [
    ...['refs/heads/coppice/own', 'refs/heads/new', 'refs/tags/v2', 'refs/remotes/origin/main'],
    ...['refs/stash', 'logs/refs/stash', 'packed-refs.lock', 'objects/ab/cd'],
  ];
  const NOBODYS = [
    ...['config', 'hooks/pre-commit', 'packed-refs', 'objects/info/alternates', 'refs/coppice/a'],
    ...['refs/heads/coppice/beside', 'refs/heads/coppice/idle', 'worktrees/beside/HEAD'],
    ...['commondir', 'worktrees/own/commondir', 'worktrees/own/config.worktree'],
  ];
  const USERS = ['HEAD', 'refs/heads/main', 'refs/heads/release', 'refs/tags/v1'];

  test('each checkout can write what everyday git needs, and no more', async () => {
    const world = withRules();
    const all = [...EVERYDAY, ...NOBODYS, ...USERS];
    expect(await writableOf(world, world.open('own'), all)).toEqual(EVERYDAY);
    expect(await writableOf(world, world.open('shop'), all)).toEqual([
      ...EVERYDAY.slice(1),
      ...USERS,
    ]);
  });

  test('a branch that a command made and was on stays its own, also among thousands', async () => {
    const prepare = `seq 3000 | sed "s,.*,$(git rev-parse HEAD) refs/heads/b/&," > .git/packed-refs`;
    const world = withRules({ prepare });
    const shell = world.open('own');
    await shell.ok(
      `git switch -qc new; ${commit('b')}; git switch -q -; git -C ../shop branch users`,
    );
    const names = ['new', 'coppice/own', 'users', 'b/7'].map((name) => `refs/heads/${name}`);
    expect(await writableOf(world, shell, names)).toEqual(names.slice(0, 2));
  });

  test("removed objects and another's stash are put back, and what gc removes is not", async () => {
    const { open, outside, faults } = withRules();
    outside('shop', 'echo user > a.txt; git stash -q');
    const shell = open('own');
    await shell.ok('echo own > a.txt; git stash -q; git stash pop -q');
    expect((await shell.run('git stash clear')).said).toMatch(/put back someone else's stash/);
    expect((await shell.run('rm -rf ../shop/.git/objects')).said).toMatch(/put back objects/);
    expect((await shell.run('git update-ref -d HEAD')).said).toMatch(
      /put back refs.heads.coppice.own/,
    );
    outside('shop', 'git gc -q --prune=now');
    await shell.ok('true');
    expect(outside('shop', 'git stash show --name-only; git count-objects') + faults()).toMatch(
      /^a.txt\n0 objects, 0 kilobytes$/,
    );
  });
});
