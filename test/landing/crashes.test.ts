import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lines, openProject } from './project';

const GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();

// The git command at which Coppice dies, and what of it has happened by then.
const CRASHES = {
  'before the commit': ['commit --quiet', ':'],
  'after the commit': ['commit --quiet', `${GIT} "$@"`],
  'with a new scratch worktree': ['worktree add', `${GIT} "$@"`],
  'after the check': ['worktree remove', `test -f ~/checked || exec ${GIT} "$@"`],
  'before the base moves': ['--ff-only', ':'],
  'with half of the files written': ['--ff-only', 'printf 1 > one'],
  'after the base has moved': ['--ff-only', `${GIT} "$@"`],
};

test.for(Object.entries(CRASHES))('a crash %s loses nothing', async ([, [command, done]]) => {
  const project = await openProject({
    worktree: { check: 'touch ~/checked' },
    prepare: (_world, program) =>
      program(
        '../bin/git',
        `test -n "$CRASH" && case "$*" in *'${command}'*) ${done}; kill -9 $PPID; exit 1;; esac
        exec ${GIT} "$@"`,
      ),
  });
  const { world } = project;
  await project.worktree('one', { one: '1', 'a.txt': lines({ 2: 'one' }) });
  world.write('mine', 'typed');
  const crashed = await world.run(['worktree', 'land', 'one'], { environment: { CRASH: '1' } });
  expect(crashed.status).toBeNull();

  const { state } = await project.latest('one');
  expect(state).toBe(command === '--ff-only' ? 'landed' : 'interrupted');
  expect([project.checkouts(), world.has('one')]).toEqual([2, state === 'landed']);
  expect((await project.land('one')).state).toBe(state === 'landed' ? 'empty' : 'landed');
  expect(world.read('a.txt')).toBe(lines({ 2: 'one' }));
  expect(project.git('status', '--porcelain')).toBe('?? mine');
  expect(project.git('rev-list', '--count', '--first-parent', 'main')).toBe('2');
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
