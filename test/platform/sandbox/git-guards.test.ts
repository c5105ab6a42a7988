import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CredentialFinder } from '../../../main/platform/sandbox/credentials';
import { commit, hasMounts, repository } from './git-support';

const COMMON = '"$(git rev-parse --git-common-dir)"';
const OTHERS = [
  'heads/main',
  'heads/release',
  'heads/coppice/beside',
  'heads/coppice/idle',
  'tags/v1',
];

describe.skipIf(!hasMounts)('what a stand-in keeps from the repository', () => {
  test("git itself refuses to move the base or another's branch", async () => {
    const { open, outside } = repository();
    const shell = open('own');
    const { status, output } = await shell.run(`git checkout -q release; ${commit('b')}`);
    expect([status, output]).toEqual([
      128,
      expect.stringMatching(/sandbox keeps release as it is/),
    ]);
    await shell.ok('git checkout -q coppice/own; git commit -qm b');
    expect(outside('own', 'git log --format=%s release..coppice/own')).toBe('b');
  });

  test('what gets past git is put back, and the model is told', async () => {
    const { open, refs } = repository();
    const shell = open('own');
    await shell.ok(commit('b'));
    const before = refs();
    const names = [...OTHERS, 'replace/x', 'coppice/kept/x'].join(' ');
    const folders = `mkdir -p ${COMMON}/refs/replace ${COMMON}/refs/coppice/kept`;
    for (const attempt of [
      'git -c core.hooksPath=/dev/null update-ref refs/$name HEAD',
      `git rev-parse HEAD > ${COMMON}/refs/$name`,
      `echo nonsense > ${COMMON}/refs/$name`,
      'git -c core.hooksPath=/dev/null symbolic-ref refs/$name refs/heads/coppice/own',
      'git update-ref -d refs/$name',
    ]) {
      const { said } = await shell.run(
        `${folders}; for name in ${names}; do ${attempt} || true; done`,
      );
      expect(said, attempt).toMatch(/The sandbox put back .*(release|coppice\/idle)/);
      expect([refs(), await shell.ok('git for-each-ref')], attempt).toEqual([before, before]);
    }
  });

  test("the main checkout moves and deletes the user's branches, and no agent's", async () => {
    const { open, outside } = repository({ prepare: 'git branch old; git pack-refs --all' });
    const shell = open('shop');
    await shell.ok(`${commit('b')}; git branch -f release; git branch -qd old; git tag -d v1`);
    expect((await shell.run('git branch -D coppice/idle')).said).toMatch(/put back coppice\/idle/);
    expect((await shell.run('git update-ref -d refs/heads/main')).said).toMatch(/put back main/);
    expect(
      outside('shop', 'git for-each-ref --format="%(refname:short) %(subject)"').split('\n'),
    ).toEqual([
      ...['beside', 'idle', 'own'].map((name) => `coppice/${name} First`),
      'main b',
      'release b',
    ]);
  });

  test('a branch that a command made stays its own, until someone else moves it', async () => {
    const { open, outside } = repository();
    const first = open('own');
    await first.ok(`git branch a; git branch b; git switch -qc c; ${commit('one')}`);
    await first.close();
    outside('own', commit('two'));
    outside('shop', 'git branch -f b c');
    const shell = open('own');
    await shell.ok(`${commit('three')}; git branch -f a`);
    expect((await shell.run('git branch -D b')).said).toMatch(/put back b\./);
    expect((await open('beside').run('git branch -D a')).said).toMatch(/put back a\./);
    expect((await shell.run('git branch -m coppice/own new')).said).toMatch(
      /put back coppice\/own/,
    );
    expect(outside('own', 'git log --no-walk=unsorted --format=%s a b coppice/own')).toBe(
      'three\ntwo\nFirst',
    );
  });

  test.each([
    [
      'shop',
      [
        'rm .git/refs/heads/main',
        'rm -rf .git',
        'rm -rf .git; git init -q; git add -A; git commit -qm New',
        'rm -rf .git/objects',
        'rm -rf .git/refs',
        'rm .git/packed-refs',
      ],
    ],
    [
      'own',
      [`rm -rf ${COMMON}`, `rm -rf ${COMMON}/*objects`, 'rm -rf "$(git rev-parse --git-dir)"'],
    ],
  ])("removing git's files in %s costs nothing", async (name, scripts) => {
    const { open, outside, refs, faults } = repository();
    const shell = open(name);
    await shell.ok('echo s > a.txt; git stash -q');
    const look = 'git status -sb; git log --format=%s; git config -l --local';
    for (const [index, script] of scripts.entries()) {
      await shell.ok(`${commit(`b${index}`)}; echo ${index} > c.txt; git add c.txt`);
      const before = [refs(), outside(name, look)];
      expect((await shell.run(`set +e; ${script}`)).said, script).toMatch(/repository is unharmed/);
      expect([refs(), outside(name, look), faults()], script).toEqual([...before, '']);
      expect(await shell.ok(`${look}; git stash show --name-only`)).toBe(`${before[1]}\na.txt`);
    }
  });

  test('an object that is not what its name says stays out, and so does a branch that lacks one', async () => {
    const { open, outside, faults } = repository({ prepare: 'git gc -q' });
    const place = (id) => `${COMMON}/objects/$(echo ${id} | sed 's,..,&/,')`;
    const shell = open('own');
    await shell.unwatched(`${commit('b')}
      old=$(git rev-parse HEAD:a.txt); new=$(git rev-parse HEAD:b.txt)
      mkdir -p "$(dirname ${place('$old')})"; git read-tree HEAD^; mv ${place('$new')} ${place('$old')}`);
    expect((await shell.run('true')).said).toMatch(
      /did not take refs\/heads\/coppice\/own \(objects are missing/,
    );
    expect(
      outside('shop', 'git log --format=%s coppice/own; git count-objects; git show HEAD:a.txt'),
    ).toMatch(/^First\n.*\na$/);
    expect(faults()).toBe('');
  });

  test('no link that a command leaves is followed', async () => {
    const { open, outside, write, path, faults } = repository();
    write('private/release', 'mine');
    write('private/secret', 'DUMMY');
    const shell = open('own');
    await shell.run(`own=$(git rev-parse --git-dir); cd ${COMMON}
      ln -s ${path('private/secret')} $own/MERGE_MSG; ln -s ${path('private')} $own/sequencer
      for id in $(ls coppice-objects | grep '^..$'); do ln -s $PWD/objects/$id objects/$id; done
      rm -r logs/refs/heads refs/heads info; for each in logs/refs/heads refs/heads info; do ln -s ${path('private')} $each; done`);
    outside('shop', `${commit('b')}; git branch -f release`);
    expect(await shell.ok('git log -1 --format=%s release')).toBe('b');
    expect(outside('private', 'grep -r . | sort')).toBe('release:mine\nsecret:DUMMY');
    expect(outside('shop', 'ls .git/worktrees/own') + faults()).not.toMatch(
      /MERGE_MSG|sequencer|error/,
    );
  });

  test('settings that run programs or redirect a push stay in the sandbox, and tokens out of it', async () => {
    const prepare = `git remote add origin https://me:DUMMY@example.com/a.git
      git config http.https://example.com/.extraheader 'Authorization: Bearer DUMMY'
      git config url.https://DUMMY@example.com/.insteadOf ex:; git config x.text ' a "b" \\ #c'`;
    const { open, outside } = repository({ prepare });
    const before = outside('shop', 'cat .git/config');
    for (const folder of ['modules/lib', 'worktrees/beside/modules/lib'])
      outside(
        'shop/.git',
        `git init -q --bare ${folder}; git -C ${folder} remote add a https://me:DUMMY@example.com`,
      );
    expect(await open('own').ok('grep -r DUMMY ../shop/.git || echo none')).toBe('none');
    const shell = open('shop');
    expect(
      await shell.ok('grep -r DUMMY .git || git remote get-url origin; git config x.text'),
    ).toBe('https://example.com/a.git\n a "b" \\ #c');
    await shell.run(`git config core.fsmonitor 'touch ran'; git remote add other .; echo .. > .git/config.worktree
      git config branch.main.remote other; git remote set-url origin /elsewhere; echo .. > .git/commondir`);
    expect(outside('shop', 'cat .git/config')).toBe(before);
    expect(outside('shop', 'ls . .git')).not.toMatch(/ran$|commondir|config\.worktree/m);
    outside('shop', 'git remote set-url origin https://example.com/b.git');
    expect(await shell.ok('git remote get-url origin; git remote get-url other')).toBe(
      'https://example.com/b.git\n.',
    );
  });

  test('a token that the proxy can put in is shown as its placeholder', async () => {
    const prepare = 'git remote add origin https://me:DUMMY@example.com/a.git';
    const { open, path, folder } = repository({ prepare });
    const shell = open('own');
    const files = [{ path: path('shop/.git/config'), format: 'git' }];
    const found = await new CredentialFinder().find({ ...shell.source, files, allowed: [] });
    expect(await shell.ok('git remote get-url origin')).toBe('https://example.com/a.git');
    shell.copies.push(...(await found.disguise(() => true, folder)).standIns);
    expect(await shell.ok('git remote get-url origin')).toBe(
      `https://me:${found.all[0].placeholder}@example.com/a.git`,
    );
  });

  test("a repository that a command makes in a subfolder does not free the worktree's `.git`", async () => {
    const { open, outside, path } = repository();
    outside('own', 'git init -q app');
    const shell = open('own');
    shell.source.cwd = path('own/app');
    expect((await shell.run('echo x > .git')).output).toMatch(/Read-only/);
  });
});

describe.skipIf(!hasMounts)('the stash', () => {
  const stash = (text) => `echo ${text} > a.txt; git stash -qm ${text}`;
  const LIST = 'git stash list --format=%gs';

  test("a worktree's is its own, and outlasts a restart and the user's gc", async () => {
    const { open, outside } = repository();
    outside('shop', stash('user'));
    const [own, beside] = [open('own'), open('beside')];
    await own.ok(
      `${stash('one')}; echo two > a.txt; git stash store -m backup $(git stash create); git checkout -q .`,
    );
    await beside.ok(`${stash('other')}; git stash clear`);
    expect((await beside.run('git stash pop')).output).toMatch(/No stash entries/);
    await own.close();
    outside('shop', 'git reflog expire --expire=now coppice/own; git gc -q --prune=now');
    const again = open('own');
    expect(await again.ok(`${LIST}; git stash pop -q stash@{1}; cat a.txt`)).toBe(
      'backup\nOn coppice/own: one\none',
    );
    await again.ok('git stash clear');
    expect(outside('shop', `${LIST}; git for-each-ref refs/coppice`)).toBe('On main: user');
  });

  test("a job's stash that git is halfway through is left alone", async () => {
    const shell = repository().open('own');
    await shell.ok(stash('one'));
    const job = await shell.start('read line');
    const [ref, log] = ['refs/stash', 'logs/refs/stash'].map((name) => `${COMMON}/${name}`);
    await shell.ok(`rm ${log}`);
    await shell.ok(`test ! -e ${log}; git update-ref -d refs/stash; test ! -e ${ref}`);
    await job.finish();
    expect(await shell.ok(LIST)).toBe('');
  });

  test("the main checkout has the user's", async () => {
    const { open, outside } = repository();
    outside('shop', stash('one'));
    const job = await open('shop').start(
      `read line; git stash drop -q $(git stash list | grep one | cut -d: -f1); ${stash('three')}`,
    );
    outside('shop', stash('two'));
    await job.finish();
    expect(outside('shop', LIST)).toBe('On main: three\nOn main: two');
  });
});

describe.skipIf(!hasMounts)('when others work in the checkout too', () => {
  const LOG = 'git log --format=%s';

  test("a job's commit shows at once, and it sees those of commands and of the user", async () => {
    const { open, outside } = repository();
    const shell = open('own');
    const until = `until ${LOG} | grep -q user && git diff --quiet --cached; do sleep 0.05; done`;
    const job = await shell.start(`${commit('job')}; ${until}; ${commit('last')}`);
    await expect
      .poll(() => outside('own', `${LOG}; git --no-optional-locks status -s`))
      .toBe('job\nFirst');
    await shell.ok(commit('command'));
    outside('own', commit('user'));
    expect(await job.finish()).toEqual({ status: 0, output: '', said: '' });
    expect(outside('own', `${LOG}; git status -s`)).toBe('last\nuser\ncommand\njob\nFirst');
  });

  test.each([
    ['the next command', ({ open }) => open('beside').ok('true')],
    ['settling', ({ settle }) => settle()],
  ])('after a crash, %s brings out what was left', async (_name, recover) => {
    const world = repository();
    const { open, outside } = world;
    await open('own').crashAfter(
      `${commit('b')}; git branch new; echo s > a.txt; git stash -q; echo c > c.txt; git add c.txt`,
    );
    expect(outside('own', LOG)).toBe('First');
    await recover(world);
    expect(outside('own', `${LOG} new; git status -s`)).toBe('b\nFirst\nA  c.txt');
    expect(await open('own').ok('git stash show --name-only')).toBe('a.txt');
  });

  test('if both sides have committed and staged, all of it is kept', async () => {
    const { open, outside, folder, settle } = repository();
    await open('own').crashAfter(commit('agent'));
    outside(
      'own',
      'echo u > user.txt; git add user.txt; git commit -qm user; echo s > a.txt; git add a.txt',
    );
    await settle();
    expect(outside('own', `${LOG}; git status -s`)).toBe('user\nFirst\nM  a.txt\nA  agent.txt');
    expect(outside('own', `${LOG} --branches=coppice/own-rescued-*`)).toBe('agent\nFirst');
    expect(fs.readdirSync(`${folder}/git`)).toEqual([]);
  });

  test("a merge of what both have staged keeps the entries' flags", async () => {
    const { open, outside, settle } = repository({ prepare: `${commit('b')}; ${commit('c')}` });
    await open('own').crashAfter(
      `mkdir d; echo n > 'd/new one'; git add -N d
       git update-index --skip-worktree b.txt; git update-index --assume-unchanged c.txt`,
    );
    outside(
      'own',
      'echo u > user.txt; git add user.txt; echo i > intent.txt; git add -N intent.txt',
    );
    await settle();
    expect(outside('own', 'git ls-files -v ?.txt; git status -s').split('\n')).toEqual([
      ...['H a.txt', 'S b.txt', 'h c.txt'],
      ...[' A "d/new one"', ' A intent.txt', 'A  user.txt'],
    ]);
  });

  test.each([
    ['--merge', 'git rebase -q coppice/own release'],
    ['--apply', 'git rebase -q --apply coppice/own release'],
    ['--update-refs', 'git checkout -q --detach release; git rebase -q --update-refs coppice/own'],
  ])("a rebase with %s that the user finishes moves no other's branch", async (_name, rebase) => {
    const { open, outside } = repository();
    outside(
      'shop',
      'git checkout -q release; echo r > a.txt; git commit -qam R; git checkout -q -',
    );
    const before = outside('shop', 'git rev-parse release');
    const { said } = await open('own').run(`echo o > a.txt; git commit -qam O; ${rebase} || :`);
    outside('own', 'echo both > a.txt; git add a.txt; git rebase --continue');
    expect(outside('own', 'git rev-parse release; git log -1 --format=%s')).toBe(`${before}\nR`);
    expect(said).toMatch(/no longer move/);
  });

  test('a branch that a job renames keeps its log', async () => {
    const { open, outside, refs } = repository();
    outside('shop', `git checkout -qb f; ${commit('f')}; git checkout -q main`);
    const job = await open('shop').start('git branch -m f g; read line');
    await expect.poll(refs, { timeout: 20_000 }).toContain('refs/heads/g');
    await job.finish();
    expect(outside('shop', 'git reflog g')).toContain('commit: f');
  });

  test('a lock outside only delays, and one that a killed command left is cleared', async () => {
    const { open, outside, write, path } = repository();
    const shell = open('shop');
    write('shop/.git/index.lock', '');
    const { said } = await shell.run(
      'echo b > b.txt; git add b.txt; touch .git/index.lock .git/refs/heads/main.lock',
    );
    expect(said).toMatch(/holds the lock of index/);
    fs.rmSync(path('shop/.git/index.lock'));
    await shell.ok('git commit -qm b');
    expect(outside('shop', `${LOG}; git status -s`)).toBe('b\nFirst');
  });

  test('a command that changes nothing starts no git, also among thousands of branches', async () => {
    const prepare = `seq 3000 | sed "s,.*,$(git rev-parse HEAD) refs/heads/b/&," > .git/packed-refs`;
    const { open, outside, write, path, environment } = repository({ prepare });
    write(
      'bin/git',
      `#!/bin/sh\necho "$*" >> ${path('started')}\nPATH='${environment.PATH}' exec git "$@"\n`,
      0o755,
    );
    environment.PATH = `${path('bin')}:${environment.PATH}`;
    const shell = open('own');
    const started = async () => {
      write('started', '');
      await shell.ok('true');
      return fs.readFileSync(path('started'), 'utf8');
    };
    expect(await started()).toMatch(/for-each-ref/);
    await expect.poll(started).toBe('');
    outside('shop', 'git branch -qD b/7');
    expect(await shell.ok(`exec 2>/dev/null; ${commit('b')}; git branch -l 'b/*' | wc -l`)).toBe(
      '2999',
    );
  });
});
