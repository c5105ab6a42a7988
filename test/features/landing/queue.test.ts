import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { borrowPortBlock } from '../../../main/features/worktrees/ports';
import { startEngine } from '../../support/agent';
import { sandboxWorks } from '../../support/sandbox';
import { addForge } from './forge';
import { lines, openProject } from './project';

test('each lands on the result of the one before, and a failure holds up no other', async () => {
  const project = await openProject({
    files: { '.gitignore': 'local.env\n', '.worktreeinclude': 'local.env\n' },
    prepare: (world) => world.write('local.env', 'A=1'),
    worktree: {
      setup: 'echo made > made',
      check: 'test -f made -a -f local.env && ! { test -f one && test -f two && echo both; }',
    },
  });
  await project.worktree('one', { one: '1', 'a.txt': lines({ 2: 'one' }) });
  await project.worktree('two', { two: '2' });
  await project.worktree('clash', { 'a.txt': lines({ 2: 'clash' }) });
  await project.worktree('far', { 'a.txt': lines({ 25: 'far' }) });
  expect(
    await project.call('landing/land', { names: ['one', 'two', 'clash', 'far'] }),
  ).toMatchObject([
    { state: 'landed', lines: { files: 2, added: 2, removed: 1 } },
    { state: 'check_failed', output: expect.stringContaining('both') },
    { state: 'conflict', files: ['a.txt'] },
    { state: 'landed', commit: project.tip() },
  ]);
  expect(project.world.read('a.txt')).toBe(lines({ 2: 'one', 25: 'far' }));
  expect(project.git('ls-files')).toBe('.gitignore\n.worktreeinclude\na.txt\none');
  expect([project.git('status', '--porcelain'), project.checkouts()]).toEqual(['', 5]);
  expect((await project.land('one')).state).toBe('empty');
  expect(await project.latest('one')).toMatchObject({ state: 'landed', revertible: true });
  await project.call('worktree/remove', { name: 'one' });
  await expect(project.call('landing/land', { names: ['two', 'typo'] })).rejects.toThrow('typo');
});

test.for(['merge', 'squash'])('a worktree goes on after a %s and a revert', async (method) => {
  const project = await openProject({ worktree: { method } });
  const { world, land } = project;
  const one = await project.worktree('one', { 'a.txt': lines({ 2: 'first' }) });
  expect(await land('one')).not.toHaveProperty('check');
  expect(project.git('log', '-1', '--format=%p').split(' ')).toHaveLength(
    method === 'merge' ? 2 : 1,
  );
  one.write('a.txt', lines({ 2: 'second' }));
  expect((await land('one')).state).toBe('landed');
  world.write('a.txt', lines({ 2: 'second', 25: 'mine' }));
  world.commit();
  expect((await project.call('landing/revert', { name: 'one' })).state).toBe('reverted');
  expect(world.read('a.txt')).toBe(lines({ 2: 'first', 25: 'mine' }));
  await expect(project.call('landing/revert', { name: 'one' })).rejects.toThrow('no landing');
  await expect(project.call('worktree/remove', { name: 'one' })).rejects.toThrow('holds work');
  expect((await land('one')).state).toBe('landed');
  expect(world.read('a.txt')).toBe(lines({ 2: 'second', 25: 'mine' }));
  await project.call('worktree/remove', { name: 'one' });
  expect((await project.call('landing/revert', { name: 'one' })).state).toBe('reverted');
  expect(project.git('log', '--format=%s')).not.toContain('Stand-in');
});

test('edits made during a squash or a revert land afterwards, with no false conflict', async () => {
  const project = await openProject();
  const one = await project.worktree('one', { 'a.txt': lines({ 2: 'first' }), b: 'b' });
  project.world.write('../next', lines({ 2: 'second' }));
  const check = `cp '${project.world.root}/next' '${one.path}/a.txt'`;
  project.world.configure({ worktree: { method: 'squash', check } });
  await project.land('one');
  expect(project.world.read('a.txt')).toBe(lines({ 2: 'first' }));
  expect((await project.land('one')).state).toBe('landed');
  one.write('c', 'c');
  await project.call('landing/revert', { name: 'one' });
  expect(project.world.read('a.txt')).toBe(lines({ 2: 'first' }));
  expect((await project.land('one')).state).toBe('landed');
  expect([project.world.read('a.txt'), project.world.has('c')]).toEqual([
    lines({ 2: 'second' }),
    true,
  ]);
});

test("the user's files are named if they are in the way, and kept if they are not", async () => {
  const project = await openProject({
    files: { '.gitignore': 'secret\nout\n*.log\n', mine: 'old' },
  });
  const { world } = project;
  const files = {
    'a.txt': 'new',
    'né w': 'new',
    secret: 'new',
    'folder/file': 'new',
    'out/x': 'new',
    logs: 'new',
  };
  (await project.worktree('one', files)).git('add', '-f', 'secret', 'out');
  const before = project.tip();
  const own = ['a.txt', 'folder', 'logs/my.log', 'né w', 'out', 'secret'];
  for (const path of [...own, 'mine']) world.write(path, 'typed');
  const blocked = await project.land('one');
  expect([blocked.state, blocked.files.sort(), project.tip()]).toEqual(['blocked', own, before]);
  expect(own.map((path) => world.read(path))).toEqual(own.map(() => 'typed'));

  project.git('stash', '--all', '--', ...own);
  project.git('add', 'mine');
  expect((await project.land('one')).state).toBe('landed');
  expect([project.git('status', '--porcelain'), world.read('secret')]).toEqual(['M  mine', 'new']);
});

test('changes that the agent started from are not in its way, and a revert gives them back', async () => {
  const project = await openProject({ files: { gone: 'old', other: 'old' } });
  const { world } = project;
  world.write('a.txt', lines({ 2: 'mine' }));
  world.write('new', 'mine');
  rmSync(world.path('gone'));
  await project.worktree('one', { more: 'more' }, { withChanges: true });
  expect((await project.land('one')).state).toBe('landed');
  expect([project.git('status', '--porcelain'), world.read('new')]).toEqual(['', 'mine']);

  world.write('a.txt', lines({ 2: 'mine', 25: 'later' }));
  world.commit();
  world.write('other', 'staged');
  project.git('add', 'other');
  expect(await project.call('landing/revert', { name: 'one' })).toMatchObject({
    state: 'reverted',
    problem: expect.stringContaining('uncommitted again: a.txt, gone, new.'),
  });
  expect(world.git('status', '--porcelain')).toBe(' M a.txt\n D gone\nM  other\n?? new\n');
  expect([world.read('a.txt'), world.read('new'), world.git('show', 'main:a.txt')]).toEqual([
    lines({ 2: 'mine', 25: 'later' }),
    'mine',
    lines({ 25: 'later' }),
  ]);
});

test('a base that is not checked out moves alone', async () => {
  const project = await openProject();
  await project.worktree('one', { one: '1' });
  project.git('switch', '-c', 'other');
  await project.land('one');
  expect([project.git('show', 'main:one'), project.world.has('one')]).toEqual(['1', false]);
});

test('a base that moves during the check is merged and checked again, within a bound', async () => {
  const project = await openProject();
  const { world } = project;
  const commit = `cd '${world.project}' && echo x >> moved && git add moved && git commit -qm Move`;
  world.configure({ worktree: { check: `test -f moved || { ${commit}; }` } });
  await project.worktree('one', { one: '1' });
  expect((await project.land('one')).state).toBe('landed');
  expect(project.git('log', '-1', '--format=%s', 'main^')).toBe('Move');

  world.configure({ worktree: { check: commit } });
  await project.worktree('two', { two: '2' });
  expect((await project.land('two')).problem).toMatch(/moved during each/);
  expect(world.has('two')).toBe(false);
});

test('two processes take turns', async () => {
  const project = await openProject({
    worktree: { check: 'mkdir ~/busy && sleep .2 && rmdir ~/busy' },
  });
  await project.worktree('one', { one: '1' });
  await project.worktree('two', { two: '2' });
  const other = (await startEngine(project.world)).connect();
  const [first, [second]] = await Promise.all([
    project.land('one'),
    other.call('landing/land', { folder: project.world.project, names: ['two'] }),
  ]);
  expect([first.state, second.state]).toEqual(['landed', 'landed']);
});

test('a landing can be cancelled while it waits and while it is checked', async () => {
  const project = await openProject({ worktree: { check: 'touch ~/checking; sleep 600' } });
  await project.worktree('one', { one: '1' });
  await project.worktree('two', { two: '2' });
  const before = project.tip();
  const done = project.call('landing/land', { names: ['one', 'two'] });
  await project.reaches('checking');
  for (const name of ['two', 'one']) await project.call('landing/cancel', { name });
  expect(await done).toMatchObject([{ state: 'cancelled' }, { state: 'cancelled' }]);
  expect([project.tip(), project.checkouts()]).toEqual([before, 3]);
});

test('hooks can refuse and reword, and commits are signed', async () => {
  const project = await openProject({ worktree: { method: 'squash' } });
  const { git, program, world } = project;
  program('.git/hooks/pre-commit', 'test ! -f bad || { echo lint says no; exit 1; }');
  program('.git/hooks/commit-msg', 'printf "\\nHooked: yes\\n" >> "$1"');
  program('.git/hooks/post-merge', 'touch ~/merged');
  program('../bin/sign', 'cat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; echo SIGNED');
  git('config', 'commit.gpgSign', 'true');
  git('config', 'gpg.program', 'false');
  const one = await project.worktree('one', { bad: '', good: '' });
  expect(await project.land('one')).toMatchObject({
    state: 'hook_failed',
    output: expect.stringContaining('lint says no'),
  });
  one.git('clean', '-f', 'bad');
  expect((await project.land('one')).problem).toMatch(/sign/);
  git('config', 'gpg.program', 'sign');
  await project.land('one', { message: '$(touch x) "Add" it' });
  expect(git('cat-file', 'commit', 'main')).toMatch(/SIGNED[^]*\$\(touch x\) "Add" it\n\nHooked/);
  expect(world.has('../merged')).toBe(true);
});

test('conflict markers never land, committed or not, unless a file is meant to quote them', async () => {
  const project = await openProject();
  const one = await project.worktree('one', {
    'a.txt': 'a\r\n>>>>>>> main\r\n',
    b: 'Title\n=======\n',
  });
  expect(await project.land('one')).toMatchObject({ state: 'conflict', files: ['a.txt'] });
  expect(one.git('rev-parse', 'HEAD')).toBe(project.tip());
  one.git('commit', '-am', 'Oops');
  expect(await project.land('one')).toMatchObject({ state: 'conflict', files: ['a.txt'] });
  one.write('.gitattributes', 'a.txt conflict-marker-size=32\n');
  expect((await project.land('one')).state).toBe('landed');
});

test("the check is the project's own, and is not skipped for want of trust", async () => {
  const settings = (check) => ({ '.coppice/config.json': JSON.stringify({ worktree: { check } }) });
  const project = await openProject({ files: settings('false') });
  await project.worktree('one', settings('true'));
  expect((await project.land('one')).problem).toMatch(/--trust-project/);
  await project.call('project/vouch');
  expect((await project.land('one')).state).toBe('check_failed');
});

test.runIf(sandboxWorks)('set-up, hooks and the check run in the sandbox', async () => {
  const project = await openProject({ settings: { sandbox: { enabled: true } } });
  const { world } = project;
  await project.worktree('one', { one: '1' });
  const leave = (name) => `touch '${world.project}/${name}' || true`;
  project.program('.git/hooks/commit-msg', `${leave('hook')}; echo Hooked >> "$1"`);
  const worktree = { setup: leave('setup'), check: leave('check') };
  world.configure({ worktree });
  expect((await project.land('one')).state).toBe('landed');
  expect(project.git('log', '-1', '--format=%B')).toContain('Hooked');
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.git('ls-files')).toBe('a.txt\none');

  world.configure({ worktree: { ...worktree, sandbox: false } });
  await project.call('landing/revert', { name: 'one' });
  expect(project.git('status', '--porcelain')).toBe('?? check\n?? hook\n?? setup');
});

test('work that is discarded during its check does not land', async () => {
  const check = 'touch ~/checking; until test -f ~/go; do sleep .05; done';
  const project = await openProject({ worktree: { check } });
  await project.worktree('one', { one: '1' });
  const before = project.tip();
  const done = project.land('one');
  await project.reaches('checking');
  await project.call('worktree/remove', { name: 'one', discard: true });
  project.world.write('../go', '');
  expect([(await done).problem, project.tip()]).toEqual(['one has been removed.', before]);
});

test('a branch that the user switches to at the last moment does not move', async () => {
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const project = await openProject({
    worktree: { check: 'touch ~/checked' },
    prepare: (_world, program) =>
      program(
        '../bin/git',
        `case "$*" in *' status '*) test -f ~/checked && ${git} switch -qc other 2>/dev/null;; esac
        exec ${git} "$@"`,
      ),
  });
  await project.worktree('one', { one: '1' });
  const before = project.tip();
  expect(await project.land('one')).toMatchObject({ state: 'landed', commit: project.tip() });
  expect(project.git('rev-parse', 'other')).toBe(before);
});

test.for([
  ['squash', 'behind'],
  ['squash', 'diverged'],
  ['merge', 'diverged'],
])("a %s and its revert keep the remote's commits, on a base that is %s", async ([method, how]) => {
  const project = await openProject({ prepare: addForge, worktree: { method } });
  const { world, git } = project;
  world.write('theirs', '');
  world.commit();
  const theirs = project.tip();
  git('push', '-q', 'origin', 'main');
  git('reset', '--hard', 'HEAD^');
  if (how === 'diverged') git('commit', '--allow-empty', '-m', 'Mine');
  await project.worktree('one', { one: '1' }, { fetch: true });
  expect(await project.land('one')).toMatchObject({ state: 'landed', lines: { files: 1 } });
  expect(git('merge-base', 'main', theirs)).toBe(theirs);
  expect(git('log', '--merges', '--format=%h') === '').toBe(how === 'behind');
  await project.call('landing/revert', { name: 'one' });
  expect(git('ls-files')).toBe('a.txt\ntheirs');
});

test('landings of two projects get ports of their own', async () => {
  const { world } = await openProject();
  const home = { root: world.home };
  const [first, second] = [await borrowPortBlock(home), await borrowPortBlock(home)];
  await first.release();
  const third = await borrowPortBlock(home);
  await Promise.all([second.release(), third.release()]);
  expect([second.port, third.port]).toEqual([first.port + 10, first.port]);
});

test('what set-up copied stays out when the agent rewrites .gitignore', async () => {
  const project = await openProject({
    files: { '.gitignore': 'private/\n', '.worktreeinclude': 'private/\n' },
    prepare: (world) => world.write('private/key', 'mine'),
  });
  await project.worktree('one', { '.gitignore': 'dist/\n', one: '1' });
  await project.land('one');
  expect(project.git('ls-files')).toBe('.gitignore\n.worktreeinclude\na.txt\none');
});

test("work that was started in a worktree of the user's own lands on that one's branch", async () => {
  const project = await openProject();
  const { world, call } = project;
  project.git('worktree', 'add', '-b', 'feature', '../theirs');
  world.write('../theirs/draft', 'mine');
  const [folder, before] = [world.path('../theirs'), project.tip()];
  const one = await project.worktree('one', { one: '1' }, { folder, withChanges: true });
  expect([one.read('draft'), (await call('worktree/facts', { folder })).checkedOut]).toEqual([
    'mine',
    'feature',
  ]);
  await project.land('one');
  expect([world.read('../theirs/one'), project.tip()]).toEqual(['1', before]);
  expect((await call('worktree/create', { name: 'two', folder: one.path })).base).toBe('main');
});
