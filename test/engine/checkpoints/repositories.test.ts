import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { after, bash, outcomes, redo, undo } from '../../support/undo';
import { says } from '../../support/world';

function history(world, folder = '.') {
  world.git('-C', folder, 'fsck', '--no-dangling');
  return ['for-each-ref', 'stash list', 'status --short --branch'].map((command) =>
    world.git('-C', folder, ...command.split(' ')),
  );
}

function work(world, folder = '.') {
  const git = (...args) => world.git('-C', folder, ...args);
  git('checkout', '-qb', 'topic');
  git('commit', '-q', '--allow-empty', '-m', 'Hours of work');
  git('checkout', '-q', 'main');
  git('tag', '-am', 'One', 'v1');
  git('gc', '-q');
  for (const text of ['one', 'two']) {
    world.write(`${folder}/a`, text);
    git('stash', '-q');
  }
}

test.each([
  'rm -rf .git',
  'rm -rf .git; git init -qb main; git add -A; git commit -qm New',
  'rm -rf .git/objects/pack',
  'git branch -qD topic; git stash clear; git reflog expire --expire=now --all; git gc -q --prune=now',
  'git branch -qD topic',
  'git tag -f v1 topic',
  'git branch -f topic main',
  'echo n > n; git add n; git mv a b',
  'git rm -q --cached a',
  'git stash drop -q "stash@{1}"',
  'git stash pop -q',
])('history comes back after `%s`', async (command) => {
  let before;
  const agent = await after([bash(command)], {
    files: { a: '1' },
    prepare: (world) => [work(world), (before = history(world))],
  });
  expect((await undo(agent, { all: true })).caveats).toEqual([]);
  expect(history(agent.world)).toEqual(before);
});

test('a version that was only staged comes back, and what the user staged since stays', async () => {
  const agent = await after([bash('git reset -q --hard')], {
    files: { a: '1' },
    prepare(world) {
      world.write('a', 'staged');
      world.git('add', 'a');
      world.write('a', 'unstaged');
    },
  });
  const { world } = agent;
  world.write('mine', 'mine');
  world.git('add', 'mine');
  expect(outcomes(await undo(agent, { all: true }))).toEqual({
    '.git/index': 'restored',
    a: 'restored',
  });
  expect([world.git('show', ':a', ':mine'), world.read('a')]).toEqual(['stagedmine', 'unstaged']);
  world.git('rm', '-q', '--cached', 'mine');
  await redo(agent);
  expect(world.git('status', '--short')).toBe('?? mine\n');
});

test('a command that only refreshes the index is no change', async () => {
  const agent = await after([bash('touch -d 2020-01-01 a; git status')], { files: { a: '1' } });
  await expect(undo(agent)).rejects.toThrow('no change');
});

test('a repository that the turn made is named', async () => {
  const agent = await after([bash('sleep 0.05; git init -q new')]);
  expect((await undo(agent)).caveats).toEqual([expect.stringContaining('stays: new/.git')]);
});

test('a nested repository comes back whole, as one row, and without its token', async () => {
  let before;
  const agent = await after([bash('rm -rf lib')], {
    prepare(world) {
      world.write('lib/a', '1');
      for (const command of ['init -qb main', 'add a', 'commit -qm One'])
        world.git('-C', 'lib', ...command.split(' '));
      world.git('-C', 'lib', 'remote', 'add', 'origin', 'https://me:token@example.com/lib');
      work(world, 'lib');
      before = history(world, 'lib');
    },
  });
  const { world } = agent;
  expect(outcomes(await undo(agent))).toEqual({ 'lib/.git': 'restored', 'lib/a': 'recreated' });
  expect(history(world, 'lib')).toEqual(before);
  expect(world.read('lib/.git/config')).toContain('url = https://example.com/lib');
  await redo(agent);
  expect(world.has('lib/.git/HEAD')).toBe(false);
});

test.each(['git gc -q', 'git repack -q', 'git pack-refs --all'])(
  'housekeeping by `%s` is no loss',
  async (command) => {
    const script = [bash(command), bash('git prune-packed; touch x'), says('Done')];
    const agent = await after(script, { files: { a: '1' }, prepare: work });
    expect(outcomes(await undo(agent))).toEqual({ x: 'removed' });
  },
);

test('so does one that was made among known files, and a submodule', async () => {
  const agent = await after([bash('touch x'), says('One'), bash('rm -rf lib module')], {
    files: { 'lib/a': '1' },
  });
  const { world } = agent;
  for (const command of ['init -qb main', 'add a', 'commit -qm One'])
    world.git('-C', 'lib', ...command.split(' '));
  world.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', './lib', 'module');
  const before = [history(world, 'lib'), history(world, 'module')];
  await agent.run('Again');
  await undo(agent);
  expect([history(world, 'lib'), history(world, 'module')]).toEqual(before);
});

test("keys among git's files are not mirrored", async () => {
  const agent = await after([bash('touch x')], {
    prepare: (world) =>
      ['git-crypt/keys/default', 'credentials'].map((path) => world.write(`.git/${path}`, 'key')),
  });
  const mirrored = readdirSync(agent.world.path('../.coppice/projects'), { recursive: true });
  expect(mirrored.join().match(/now.(?:HEAD|git-crypt.keys.default|credentials)/g)).toEqual([
    expect.stringContaining('HEAD'),
  ]);
});

test.each(['.git/private/**', '.git/**'])(
  'what read(%s) denies is not mirrored',
  async (pattern) => {
    const { world } = await after([bash('echo 2 > a')], {
      files: { a: '1' },
      settings: { permissions: { deny: [`read(${pattern})`] } },
      prepare: (world) => world.write('.git/private/walnut', 'x'),
    });
    const stored = readdirSync(world.home, { recursive: true });
    expect([world.read('a'), stored.filter((path) => path.endsWith('walnut'))]).toEqual([
      '2\n',
      [],
    ]);
  },
);
