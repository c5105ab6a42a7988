import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { commit, hasMounts, repository } from './git-support';

const succeeds = (...args) => spawnSync('git', args, { cwd: '/' }).status === 0;
const hasTables = /ref-format/.test(spawnSync('git', ['init', '-h']).output.join(''));
const CLONE = `git init -q -b main origin; cd origin; ${['one', 'two', 'three'].map(commit).join(';')}
  git config uploadpack.allowFilter true; git branch topic; cd ..; git clone -q`;
const KINDS = [
  ['files', 'git init -q -b main shop'],
  ...(hasTables ? [['tables', 'git init -q -b main --ref-format=reftable shop']] : []),
];

describe.skipIf(!hasMounts)('everyday git on a stand-in', () => {
  test.each([
    ...KINDS.flatMap(([kind, init]) => ['own', 'shop'].map((name) => [name, kind, init])),
    ['own', 'SHA-256', 'git init -q -b main --object-format=sha256 shop'],
  ])(
    'stash, rebase, cherry-pick, merge and branches work in %s (%s)',
    async (name, _kind, init) => {
      const { open, outside, faults } = repository({ init });
      const shell = open(name);
      const branch = outside(name, 'git branch --show-current');
      await shell.ok(commit('mine'));
      outside('beside', `${commit('theirs')}; git branch -f release; ${commit('picked')}`);
      const work = `echo x >> a.txt; git stash -q; git rebase -q release; git stash pop -q
        git cherry-pick coppice/beside > /dev/null; git commit -qam changed
        git switch -qc side; ${commit('side')}; git branch -m side side/b; git tag -a v2 -m Two`;
      expect(await shell.ok(work)).toBe('');
      await shell.ok(`${commit('more')}; git switch -q ${branch}; git merge -q --no-ff side/b`);
      await shell.ok('git branch -d side/b; git gc -q --prune=now; git fsck');
      expect(outside(name, 'git log --format=%s --topo-order -7 HEAD^2').split('\n')).toEqual(
        'more side changed picked mine theirs First'.split(' '),
      );
      expect(outside(name, 'git status -sb; git stash list; git branch -l "side*"')).toBe(
        `## ${branch}`,
      );
      expect(outside(name, 'git status; git describe')).toMatch(/^On branch .*\nnothing to.*\nv2-/);
      expect(outside(name, `git log -g -1 --format=%gs ${branch}`)).toMatch(/^merge side\/b/);
      expect(faults()).toBe('');
    },
  );

  test.each(KINDS)('an operation goes on outside and back inside (%s)', async (_kind, init) => {
    const { open, outside } = repository({ init });
    const shell = open('own');
    outside('shop', 'echo main > a.txt; git commit -qam Main');
    await shell.ok(
      'echo own > a.txt; git commit -qam Own; echo again > a.txt; git commit -qam Again',
    );
    expect((await shell.run('git rebase main')).status).toBe(1);
    expect(outside('own', 'git status')).toMatch(/rebase in progress[^]*both modified/);
    outside('own', 'echo both > a.txt; git add a.txt; git rebase --continue || true');
    await shell.ok('echo all > a.txt; git add a.txt; git rebase --continue');
    expect(outside('own', 'git log --format=%s; git status')).toMatch(
      /^Again\nOwn\nMain\nFirst\nOn branch coppice\/own\nnothing/,
    );
  });

  test('in a worktree that the user made, a rebase goes on in a later command', async () => {
    const { open, outside } = repository();
    outside(
      'shop',
      'git worktree add -q ../users release; echo main > a.txt; git commit -qam Main',
    );
    const shell = open('users', '');
    await shell.run('echo own > a.txt; git commit -qam Own; git rebase main');
    await shell.ok('git checkout -q --theirs a.txt; git add a.txt; git rebase --continue');
    expect(outside('shop', 'git log --format=%s release')).toBe('Own\nMain\nFirst');
  });

  test("HEAD's log is the same on both sides", async () => {
    const { open, outside } = repository();
    const shell = open('own');
    await shell.ok(`${commit('one')}; ${commit('two')}`);
    outside('own', commit('three'));
    await shell.ok("git reset -q --hard 'HEAD@{2}'");
    const log = 'git log -g -4 --format=%gs';
    expect(outside('own', log)).toBe(
      'reset: moving to HEAD@{2}\ncommit: three\ncommit: two\ncommit: one',
    );
    expect(await shell.ok(log)).toBe(outside('own', log));
  });

  test.each(['own', 'shop'])('fetching and tracking work in %s', async (name) => {
    const { open, outside, faults } = repository({ init: `${CLONE} origin shop` });
    const many =
      'for i in $(seq 120); do echo $i > $i.txt; done; git add -A; git commit -qm Many; seq 40 | xargs -n1 git branch';
    outside('origin', `git branch -D topic; git switch -qc topic/new; ${many}; git tag v9`);
    const shell = open(name);
    await shell.ok(
      'git fetch -q --prune; git remote set-head origin -a; git checkout -qb x origin/topic/new',
    );
    expect(
      outside(name, "git rev-parse --abbrev-ref '@{u}' origin/HEAD; git describe --tags"),
    ).toBe('origin/topic/new\norigin/topic/new\nv9');
    await shell.ok('git checkout -q -; git branch -qD x');
    expect(await shell.ok('git for-each-ref')).toBe(outside(name, 'git for-each-ref'));
    expect(outside(name, 'git config -l --local')).not.toMatch(/branch\.x/);
    expect(faults()).toBe('');
  });

  test('a shallow clone deepens, and a whole one is not cut short', async () => {
    const { open, outside, faults } = repository({
      init: `${CLONE} --depth 1 "file://$PWD/origin" shop`,
    });
    const shell = open('own');
    const count = 'git rev-list --count origin/main';
    for (const [flag, commits] of [
      ['--deepen 1', '2'],
      ['--unshallow', '3'],
      ['--depth 1', '3'],
    ]) {
      await shell.ok(`git fetch -q ${flag}`);
      expect([outside('shop', count), await shell.ok(count)]).toEqual([commits, commits]);
    }
    expect(faults()).toBe('');
  });

  test('a partial clone fetches what it lacks, and borrowed objects are found', async () => {
    const partial = repository({ init: `${CLONE} --filter=blob:none "file://$PWD/origin" shop` });
    partial.outside(
      'origin',
      `${commit('four')}; ${commit('five')}; git rm -q four.txt; git commit -qm Less`,
    );
    await partial.open('own').ok('git fetch -q; git merge -q origin/main');
    expect(partial.outside('own', 'git status -s; git show HEAD:five.txt') + partial.faults()).toBe(
      'five',
    );

    const relative = 'echo ../../../origin/.git/objects > shop/.git/objects/info/alternates';
    const shared = repository({ init: `${CLONE} --shared origin shop; ${relative}` });
    expect(await shared.open('own').ok(`${commit('b')}; git show HEAD~2:one.txt`)).toBe('one');
  });

  test.skipIf(!succeeds('lfs', 'version'))(
    'Git LFS finds its files and stores new ones',
    async () => {
      const prepare =
        'git lfs install; git lfs track "*.bin"; echo old > a.bin; git add -A; git commit -qm Large';
      const { open, outside } = repository({ prepare });
      const work =
        'rm a.bin; git checkout -q a.bin; cat a.bin; echo new > b.bin; git add -A; git commit -qm b';
      expect(await open('own').ok(work)).toBe('old');
      expect(outside('shop', 'git merge -q coppice/own; cat b.bin')).toBe('new');
    },
  );

  test('a resolution that rerere has recorded serves every checkout', async () => {
    const { open, outside } = repository({ prepare: 'git config rerere.enabled true' });
    outside('shop', 'echo main > a.txt; git commit -qam Main');
    const clash =
      'echo own > a.txt; git commit -qam Own; git merge -q main > /dev/null 2>&1 || true';
    await open('own').ok(`${clash}; echo both > a.txt; git commit -qam Both`);
    expect(await open('beside').ok(`${clash}; cat a.txt`)).toBe('both');
  });

  test.each(['own', 'shop'])('a submodule is cloned and committed to in %s', async (name) => {
    const init = `${CLONE} origin shop`;
    const { open, outside, path } = repository({ init });
    const shell = open(name);
    await shell.ok(`git submodule -q add ${path('origin')} deps/lib; git commit -qm Add`);
    expect(outside(name, 'git status -s; git -C deps/lib status -sb')).toBe(
      '## main...origin/main',
    );
    await shell.ok(
      `cd deps/lib; ${commit('inner')}; cd ../..; git commit -qam Bump; git submodule update`,
    );
    expect(
      (await shell.run('rm -rf "$(git -C deps/lib rev-parse --absolute-git-dir)"')).said,
    ).toMatch(/unharmed/);
    const look = 'git status -s; cd deps/lib; git log -1 --format=%s; git fsck --no-progress';
    expect([outside(name, look), await shell.ok(look)]).toEqual(['inner', 'inner']);
  });

  test("the user's hooks run, and those that a command installs run only in its sandbox", async () => {
    const { open, outside, write, path } = repository();
    write('shop/.git/hooks/commit-msg', '#!/bin/sh\necho checked >&2\n', 0o755);
    const shell = open('own');
    const install = `hook="$(git rev-parse --git-path hooks)/pre-commit"
      printf '#!/bin/sh\\necho linted >&2\\n' > "$hook"; chmod +x "$hook"; git config alias.ci commit`;
    expect((await shell.run(install)).said).toMatch(/alias\.ci now hold.*hooks\/pre-commit/);
    await shell.close();
    expect(await open('own').ok('git ci -q --allow-empty -m a')).toBe('linted\nchecked');
    expect(await open('beside').ok('git commit -q --allow-empty -m a')).toBe('checked');
    expect(existsSync(path('shop/.git/hooks/pre-commit'))).toBe(false);
    expect(outside('shop', 'git config -l')).not.toMatch(/alias/);
  });

  test('husky writes its generated hooks anew, into a copy', async () => {
    const { open, outside, write, path } = repository();
    write('shop/.husky/_/.gitignore', '*');
    write('shop/.husky/_/pre-commit', '#!/bin/sh\necho old >&2\n', 0o755);
    outside('shop', 'git config core.hooksPath .husky/_');
    const shell = open('shop');
    await shell.ok('git config core.hooksPath .husky/_; sed -i s/old/new/ .husky/_/pre-commit');
    expect(await shell.ok('git commit -q --allow-empty -m a')).toBe('new');
    expect(readFileSync(path('shop/.husky/_/pre-commit'), 'utf8')).toMatch(/old/);
  });

  test('a commit that cannot be signed is made all the same, and the model hears of it once', async () => {
    const { open, outside } = repository();
    const shell = open('own');
    await shell.ok(commit('before'));
    outside('.', 'git config --global commit.gpgsign true; git config --global gpg.program false');
    expect(await shell.run(commit('one'))).toMatchObject({
      status: 0,
      said: expect.stringMatching(/not signed/),
    });
    await shell.ok(commit('two'));
    expect(outside('own', 'git log -2 --format=%s')).toBe('two\none');
  });
});
