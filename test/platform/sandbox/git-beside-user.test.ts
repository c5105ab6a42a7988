import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { commit, hasMounts, repository } from './git-support';

describe.skipIf(!hasMounts)("a stand-in and the user's own git", () => {
  test('while the user holds the index, a commit waits whole, and follows by itself', async () => {
    const { open, outside, write, path } = repository();
    write('shop/.git/index.lock', '');
    expect((await open('shop').run(commit('b'))).said).toMatch(/lock of index/);
    expect(outside('shop', 'git log --format=%s')).toBe('First');
    fs.rmSync(path('shop/.git/index.lock'));
    const state = () =>
      outside('shop', 'git log -1 --format=%s; git --no-optional-locks status -s');
    await expect.poll(state).toBe('b');
  });

  test('a search and replace, or a sweep of empty folders, costs nothing that was staged', async () => {
    const { open, outside, faults } = repository({ prepare: commit('oldname') });
    outside('shop', 'echo staged > a.txt; git add a.txt; echo later > a.txt');
    const shell = open('shop');
    expect((await shell.run('sed -i s/oldname/longername/ .git/index')).said).toMatch(/damaged/);
    await shell.ok('touch c; git add c; find . -type d -empty -delete || :; git commit -qm c');
    expect([outside('shop', 'git show HEAD:a.txt HEAD:c'), faults()]).toEqual(['staged', '']);
  });

  test('a submodule that is cloned beside a long command works at once', async () => {
    const { open, outside, path } = repository();
    outside('.', `git init -q lib; cd lib; ${commit('lib')}`);
    const shell = open('shop');
    const job = await shell.start('read line');
    await shell.run(`git submodule add -q ${path('lib')} lib`);
    expect(outside('shop', 'git status -s; git -C lib log --format=%s')).toMatch(/A {2}lib\nlib$/);
    await job.finish();
  });

  test("a rebase that the user goes on with runs nothing of the command's", async () => {
    const { open, outside, path } = repository();
    outside('shop', 'echo theirs > a.txt; git commit -qam Theirs');
    const shell = open('own');
    const { said } = await shell.run(
      "echo ours > a.txt; git commit -qam Ours; git rebase -x 'touch ../ran' main",
    );
    expect(said).toMatch(/`exec` lines were dropped/);
    expect(await shell.ok('cat "$(git rev-parse --git-path rebase-merge/git-rebase-todo)"')).toBe(
      '',
    );
    outside('own', 'echo both > a.txt; git add a.txt; git rebase --continue');
    expect(fs.existsSync(path('ran'))).toBe(false);
  });

  test("removing a remote leaves the user's branches their upstream", async () => {
    const prepare =
      'git clone -q --bare . ../far; git remote add origin ../far; git fetch -q; git branch -qu origin/main';
    const { open, outside } = repository({ prepare });
    await open('own').run('git remote remove origin');
    await open('shop').run('git remote rename origin upstream');
    expect(outside('shop', 'git status -sb')).toBe('## main...origin/main');
  });

  test('a name with a wide space, logs, included settings and copies are what they are outside', async () => {
    const { open, outside, write } = repository({
      prepare: 'for i in 1 2 3 4 5 6; do git tag t$i; done',
    });
    outside('shop', `git checkout -qb f; ${commit('f')}; git checkout -qb '修正\u3000ログイン'`);
    write('shop/.git/config.local', '[user]\nname = Local\n');
    write('shop/.git/store', 'https://me:DUMMY@git.test\n');
    outside('shop', 'git config include.path config.local');
    const shell = open('shop');
    expect(await shell.ok("git log -1 --format=%s 'f@{1}'; cat .git/store 2>/dev/null || :")).toBe(
      'First',
    );
    await shell.ok(`${commit('b')}; git branch -m f g; git clone -q . copy`);
    expect(
      outside(
        'shop',
        "git log -2 --format='%s %an'; git log -1 --format=%s 'g@{2}'; git -C copy log -1 --format=%s",
      ),
    ).toBe('b Local\nf Test\nFirst\nb');

    expect((await shell.run('echo work > .git/wip.patch')).said).toMatch(/wip.patch/);
    await shell.close();
    expect(await open('shop').ok('cat .git/wip.patch')).toBe('work');
  });

  test('a sparse checkout is one for both', async () => {
    const { open, outside } = repository({ prepare: `mkdir d e; touch d/a e/a; ${commit('b')}` });
    await open('shop').run('git sparse-checkout set d');
    expect(outside('shop', 'git sparse-checkout list')).toBe('d');
    await open('shop').run('git sparse-checkout disable');
    expect(outside('shop', 'git reset -q --hard; ls e; ls ../own/e')).toBe('a\na');
  });
});
