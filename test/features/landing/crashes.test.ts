import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lines, openProject } from './project';

const GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();

const ifAdvancing = (done) => `test -f ~/checked || exec ${GIT} "$@"; ${done}`;

// The git command at which Coppice dies, and what of it has happened by then.
const CRASHES = {
  'before the commit': ['commit --quiet', ':'],
  'after the commit': ['commit --quiet', `${GIT} "$@"`],
  'with a new scratch worktree': ['worktree add', `${GIT} "$@"`],
  'after the check': ['check-attr -z --stdin filter', ':'],
  'before the base moves': ['-m -u', ':'],
  'with a file deleted and another cut off': ['-m -u', 'rm a.txt; printf 1 > one'],
  'with all files written': ['-m -u', `${GIT} "$@"`],
  'with the base locked': [
    'update-ref',
    ifAdvancing(': > .git/HEAD.lock; : > .git/refs/heads/main.lock'),
  ],
  'after the base has moved': ['update-ref', ifAdvancing(`${GIT} "$@"`)],
};

function withCrash([command, done]) {
  return openProject({
    worktree: { check: 'touch ~/checked' },
    prepare: (_world, program) =>
      program(
        '../bin/git',
        `test -n "$CRASH" && case "$*" in *'${command}'*) ${done}; kill -9 $PPID; exit 1;; esac
        exec ${GIT} "$@"`,
      ),
  });
}

async function crashAt(crash) {
  const project = await withCrash(crash);
  const { world } = project;
  await project.worktree('one', { one: '111', 'a.txt': lines({ 2: 'one' }) });
  world.write('mine', 'typed');
  const crashed = await world.run(['worktree', 'land', 'one'], { environment: { CRASH: '1' } });
  expect(crashed.status).toBeNull();
  return project;
}

test.for(Object.entries(CRASHES))('a crash %s loses nothing', async ([when, crash]) => {
  const project = await crashAt(crash);
  const { world } = project;
  const { state } = await project.latest('one');
  expect(state).toBe(/commit|scratch/.test(when) ? 'interrupted' : 'landed');
  expect([project.checkouts(), world.has('one')]).toEqual([2, state === 'landed']);
  expect((await project.land('one')).state).toBe(state === 'landed' ? 'empty' : 'landed');
  expect([world.read('a.txt'), world.read('one')]).toEqual([lines({ 2: 'one' }), '111']);
  expect(project.git('status', '--porcelain')).toBe('?? mine');
  expect(project.git('rev-list', '--count', '--first-parent', 'main')).toBe('2');
});

test("what the user did after a crash stays, and so does a lock of anyone else's", async () => {
  const project = await crashAt(CRASHES['with all files written']);
  const { world } = project;
  rmSync(world.path('.git/index.lock'));
  world.write('.git/index.lock', '');
  world.write('one', 'edited since');
  expect((await project.latest('one')).state).toBe('interrupted');
  expect([world.read('a.txt'), world.read('one')]).toEqual([lines(), 'edited since']);
  rmSync(world.path('one'));
  expect(await project.land('one')).toMatchObject({
    state: 'blocked',
    problem: expect.stringContaining('index.lock'),
  });
  expect([world.has('.git/index.lock'), world.has('one')]).toEqual([true, false]);
});

test("an agent that starts in the user's checkout finds it whole", async () => {
  const { world, git } = await crashAt(CRASHES['with a file deleted and another cut off']);
  expect((await world.run(['-p', 'Hello'])).status).toBe(0);
  expect([git('status', '--porcelain'), world.has('.git/index.lock')]).toEqual(['?? mine', false]);
});

test('a file that cannot be written whole leaves the checkout as it was', async () => {
  const project = await openProject({
    files: { 'b.txt': 'old' },
    // As on a full disk, a write fails part of the way through.
    prepare: (_world, program) =>
      program(
        '../bin/git',
        `case "$*" in *'-m -u'*) trap '' XFSZ; ulimit -f 64;; esac\nexec ${GIT} "$@"`,
      ),
  });
  const { world } = project;
  const big = 'x'.repeat(1e6);
  await project.worktree('one', { 'a.txt': 'new', 'b.txt': big, 'c/new.txt': big });
  const before = project.tip();
  expect(await project.land('one')).toMatchObject({
    problem: expect.stringContaining('the disk may be full'),
  });
  expect([project.tip(), project.git('status', '--porcelain'), world.has('c')]).toEqual([
    before,
    '',
    false,
  ]);
  expect([world.read('a.txt'), world.read('b.txt')]).toEqual([lines(), 'old']);
});

test('a crash during the check, with a torn journal, is cleared up by the next landing', async () => {
  const check = 'test -f ~/checking || { touch ~/checking; sleep 600; }';
  const project = await openProject({ worktree: { check } });
  const { world } = project;
  await project.worktree('one', { one: '1' });
  const landing = world.start(['worktree', 'land', 'one']);
  await project.reaches('checking');
  await expect(project.call('landing/cancel', { name: 'one' })).rejects.toThrow('Another');
  await landing.stop('SIGKILL');
  const [id] = readdirSync(join(world.home, 'projects'));
  appendFileSync(join(world.home, 'projects', id, 'landings', 'journal.jsonl'), '{"version":1,"i');

  const again = await world.run(['worktree', 'land', 'one']);
  expect(again).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/landed as \w+ on main/),
  });
  expect(project.checkouts()).toBe(2);
});

test('a revert that a crash cuts short still gives uncommitted changes back', async () => {
  const project = await withCrash(CRASHES['with the base locked']);
  const { world } = project;
  world.write('a.txt', 'mine');
  world.write('new', 'mine');
  await project.worktree('one', { one: '1' }, { withChanges: true });
  await project.land('one');
  rmSync(world.path('../checked'));
  const crashed = await world.run(['worktree', 'revert', 'one'], { environment: { CRASH: '1' } });
  expect([crashed.status, (await project.latest('one')).state]).toEqual([null, 'reverted']);
  expect([world.git('status', '--porcelain'), world.read('a.txt')]).toEqual([
    ' M a.txt\n?? new\n',
    'mine',
  ]);
});
