import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  globSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { calls } from '../../support/world';
import { startProject } from '../../support/worktrees';

const PROJECT = {
  files: { '.gitignore': 'build/\n*.db\n', 'a.txt': 'a\n' },
  worktree: { setup: 'mkdir build; echo x > build/out; echo x > seed.db' },
};
const commitIn = (made) => [
  made.write('b.txt', 'b'),
  made.git('add', 'b.txt'),
  made.git('commit', '-qm', 'Work'),
];
const commitDetached = (made) => [made.git('checkout', '-q', '--detach'), commitIn(made)];
const editUnseen = (made, flag) => [
  made.git('update-index', flag, 'a.txt'),
  made.write('a.txt', 'b'),
];

test('what set-up made is no work, and the branch goes with the worktree', async () => {
  const { world, call, make } = await startProject(PROJECT);
  const made = await make('one');
  await call('worktree/remove', { name: 'one' });
  expect([
    existsSync(made.path),
    world.git('branch', '--list', 'coppice/*'),
    world.git('worktree', 'list').trim().split('\n').length,
  ]).toEqual([false, '', 1]);
});

test.each([
  ['edited: a.txt', (made) => made.write('a.txt', 'b')],
  ['untracked: notes', (made) => made.write('notes', '')],
  ['ignored: seed.db', (made) => made.write('seed.db', 'changed')],
  ['ignored: results.db', (made) => made.write('results.db', '')],
  ['ignored: build/mine', (made) => made.write('build/mine', '')],
  ['unlanded commit', commitIn],
  ['unlanded commit', (made) => [made.git('checkout', '-q', '--detach'), commitIn(made)]],
  ['unlanded commit', (made) => [commitIn(made), rmSync(made.path, { recursive: true })]],
  ['unlanded commit', (made) => [commitDetached(made), made.git('checkout', '-q', '-')]],
  ['unlanded commit', (made) => [commitDetached(made), rmSync(made.path, { recursive: true })]],
  ['ignored: a.txt', (made) => editUnseen(made, '--skip-worktree')],
  ['ignored: a.txt', (made) => editUnseen(made, '--assume-unchanged')],
  ['cannot be read', (made) => rmSync(made.at('.git'))],
])('"%s" holds a removal back until it is discarded (%#)', async (said, work) => {
  const { call, make } = await startProject(PROJECT);
  const made = await make('one');
  // File times are coarse, and the work must be newer than the set-up by their measure.
  await sleep(30);
  work(made);
  await expect(call('worktree/remove', { name: 'one' })).rejects.toThrow(said);
  await call('worktree/remove', { name: 'one', discard: true });
  expect([existsSync(made.path), await call('worktree/list')]).toEqual([false, []]);
});

test("squashed work is no loss, a branch of the user's stays, and no link is followed", async () => {
  const { world, call, make } = await startProject();
  world.git('branch', 'feature');
  commitIn(await make('squashed'));
  world.git('merge', '--squash', 'coppice/squashed');
  world.commit();
  await call('worktree/remove', { name: 'squashed' });
  const theirs = await make('theirs', { branch: 'feature' });
  symlinkSync(world.project, theirs.at('link'));
  await call('worktree/remove', { name: 'theirs', discard: true });
  expect([world.read('a.txt'), world.git('branch', '--list', 'feature')]).toEqual([
    'a\n',
    '  feature\n',
  ]);
});

test.skipIf(process.platform === 'win32')(
  'a removal waits for the agent, and ends what it left running',
  async () => {
    const { world, call, make } = await startProject({
      script: [
        calls('bash', { command: 'sleep 600 & echo $! | tee ../../../../pid' }),
        { hang: true },
      ],
    });
    const agent = await (await make('one')).agent();
    await agent.send('Go');
    await expect.poll(() => agent.requests).toHaveLength(2);
    await expect(call('worktree/remove', { name: 'one', discard: true })).rejects.toThrow(
      'Stop it first',
    );
    await agent.call('session/stop');
    const isAlive = () => {
      try {
        return (
          process.kill(Number(world.read('../pid')), 0) &&
          !/^State:\s+Z/m.test(readFileSync(`/proc/${Number(world.read('../pid'))}/status`, 'utf8'))
        );
      } catch {
        return false;
      }
    };
    await call('worktree/remove', { name: 'one' });
    await expect.poll(isAlive).toBe(false);
  },
);

test('an archive brings back commits, edits, and untracked and ignored files', async () => {
  const { call, make } = await startProject(PROJECT);
  const made = await make('one');
  commitIn(made);
  rmSync(made.at('a.txt'));
  for (const path of ['notes', 'results.db']) made.write(path, 'mine');
  const state = () => [
    made.git('status', '--porcelain', '--ignored', '--branch'),
    made.git('rev-parse', 'HEAD'),
    readFileSync(made.at('results.db'), 'utf8'),
  ];
  const before = state();
  await call('worktree/archive', { name: 'one' });
  expect([existsSync(made.path), (await call('worktree/list'))[0].state]).toEqual([
    false,
    'archived',
  ]);
  await expect(call('worktree/remove', { name: 'one' })).rejects.toThrow(
    /edited: a.txt\s+untracked: notes\s+ignored: results.db\s+unlanded commit: \w+ Work/,
  );
  await call('worktree/ready', { name: 'one' });
  expect(state()).toEqual(before);
  await expect(call('worktree/remove', { name: 'one' })).rejects.toThrow('results.db');
});

test.skipIf(process.platform === 'win32')(
  'a removal spares what was started by hand and outlives its terminal',
  async () => {
    const { world, client, call, make } = await startProject();
    const agent = await (await make('one')).agent();
    const { id: terminalId } = await agent.call('terminal/open', { columns: 80, rows: 24 });
    const editor =
      'trap "" HUP; touch ~/started; until [ -e ~/go ]; do sleep 0.05; done; touch ~/alive';
    await client.call('terminal/write', { terminalId, data: `sh -c '${editor}' &\n` });
    await expect.poll(() => world.has('../started')).toBe(true);
    const saved = () => globSync('projects/*/terminals/*', { cwd: world.environment.COPPICE_HOME });
    expect(saved()).toHaveLength(1);
    await call('worktree/remove', { name: 'one' });
    expect(saved()).toEqual([]);
    world.write('../go', '');
    await expect.poll(() => world.has('../alive')).toBe(true);
  },
);

test('detached commits outlive an archive, and a deletion by hand', async () => {
  const { world, call, make } = await startProject(PROJECT);
  const made = await make('one');
  commitDetached(made);
  const commit = made.git('rev-parse', 'HEAD');
  rmSync(made.path, { recursive: true });
  await call('worktree/ready', { name: 'one' });
  expect(made.git('rev-parse', 'HEAD')).toBe(commit);

  made.git('checkout', '-q', 'coppice/one');
  if (process.platform !== 'win32') execFileSync('mkfifo', [made.at('build/pipe')]);
  await call('worktree/archive', { name: 'one' });
  await call('worktree/ready', { name: 'one' });
  rmSync(made.path, { recursive: true });
  await call('worktree/archive', { name: 'one' });
  await expect(call('worktree/remove', { name: 'one' })).rejects.toThrow(commit.slice(0, 7));
  await call('worktree/remove', { name: 'one', discard: true });
  await call('worktree/empty');
  expect(world.git('for-each-ref', 'refs/coppice')).toBe('');
});

test('emptying clears up read-only folders, and what an earlier one left', async () => {
  const { call, make } = await startProject();
  const made = await make('one');
  made.write('cache/file', '');
  chmodSync(made.at('cache'), 0o555);
  mkdirSync(join(dirname(made.path), '.trash-1/half'), { recursive: true });
  await call('worktree/remove', { name: 'one', discard: true });
  await call('worktree/empty');
  expect(readdirSync(dirname(made.path), { recursive: true }).sort()).toEqual(['.drafts', '.kept']);
});

test("a worktree whose base goes with another worktree takes that one's base", async () => {
  const { call, make } = await startProject();
  await make('first');
  await make('second', { base: 'coppice/first' });
  await call('worktree/remove', { name: 'first' });
  expect(await call('worktree/list')).toMatchObject([{ name: 'second', base: 'main' }]);
});
