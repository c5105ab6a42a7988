import { chmodSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createWorld, startAgent } from '../../support/agent';
import { after, bash, outcomes, redo, undo } from '../../support/undo';
import { calls, says } from '../../support/world';

const read = (path) => calls('read', { path });
const edit = (path, from, to) => calls('edit', { path, old_string: from, new_string: to });
const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';

test.each([true, false])(
  'undo and redo cover edits and commands, and nothing else (git: %s)',
  async (git) => {
    const script = [
      read('a.txt'),
      edit('a.txt', 'old', 'new'),
      bash('rm gone.txt; mkdir -p made/deep; echo x > made/deep/x'),
    ];
    const world = await createWorld({
      git,
      script,
      files: { 'a.txt': 'old\n', 'gone.txt': 'keep\n' },
    });
    await world.run(['-p', 'Go', '--permission', 'auto']);
    world.write('later.txt', 'mine');
    expect(await world.run(['undo'])).toMatchObject({
      status: 0,
      stdout: 'a.txt: restored\ngone.txt: recreated\nmade/deep/x: removed\n',
    });
    expect([
      world.read('a.txt'),
      world.read('gone.txt'),
      world.has('made'),
      world.has('later.txt'),
    ]).toEqual(['old\n', 'keep\n', false, true]);
    expect(await world.run(['undo'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no change to undo'),
    });
    expect((await world.run(['redo'])).status).toBe(0);
    expect([world.read('a.txt'), world.has('gone.txt'), world.read('made/deep/x')]).toEqual([
      'new\n',
      false,
      'x\n',
    ]);
  },
);

test('undo walks back turn by turn, or takes one file, and the model is told', async () => {
  const agent = await after([
    bash('echo 1 > a; echo 1 > b'),
    says('One'),
    bash('echo 2 > a; echo 2 > b'),
    says('Two'),
  ]);
  await agent.run('Again');
  await undo(agent, { path: 'b' });
  expect([agent.world.read('a'), agent.world.read('b')]).toEqual(['2\n', '1\n']);
  await undo(agent);
  await undo(agent);
  expect([agent.world.has('a'), agent.world.has('b'), agent.state.status]).toEqual([
    false,
    false,
    'done',
  ]);
  await agent.run('Now?');
  expect(agent.requests.at(-1).userTexts.join()).toContain('The user took back changes in a, b');
});

test('a later edit of the user is merged, and one that overlaps stops everything', async () => {
  const files = { 'a.txt': LINES, 'b.txt': LINES };
  const agent = await after([bash('sed -i.bak s/two/TWO/ a.txt b.txt; rm a.txt.bak b.txt.bak')], {
    files,
  });
  const { world } = agent;
  world.write('a.txt', world.read('a.txt').replace('seven', 'mine'));
  world.write('b.txt', world.read('b.txt').replace('TWO', 'mine'));
  await expect(undo(agent)).rejects.toThrow('b.txt has later edits');
  expect(await world.run(['undo'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('b.txt'),
  });
  expect(world.read('a.txt')).toContain('TWO');
  expect(outcomes(await undo(agent, { leave: ['b.txt'] }))).toEqual({
    'a.txt': 'merged',
    'b.txt': 'left',
  });
  expect([world.read('a.txt'), world.read('b.txt')]).toEqual([
    LINES.replace('seven', 'mine'),
    LINES.replace('two', 'mine'),
  ]);
});

test('a new file that the user has edited since is not removed', async () => {
  const agent = await after([calls('write', { path: 'new.txt', content: 'theirs\n' })]);
  agent.world.write('new.txt', 'theirs\nmine\n');
  await expect(undo(agent)).rejects.toThrow('new.txt');
  expect(agent.world.read('new.txt')).toContain('mine');
});

test('bytes, modes and links come back exactly, whatever the attributes say', async () => {
  const bytes = Buffer.from('a\r\nb\n$Id$\r\n\xff', 'latin1');
  const agent = await after([bash('rm mixed.txt run.sh link secret')], {
    files: {
      '.gitattributes': '* text eol=crlf ident\n',
      'mixed.txt': bytes,
      'run.sh': 'x',
      secret: 'x',
    },
    prepare(world) {
      world.git('config', '--global', 'core.autocrlf', 'true');
      chmodSync(world.path('run.sh'), 0o755);
      chmodSync(world.path('secret'), 0o600);
      symlinkSync('nowhere', world.path('link'));
    },
  });
  await undo(agent);
  const { world } = agent;
  expect([readFileSync(world.path('mixed.txt')), readlinkSync(world.path('link'))]).toEqual([
    bytes,
    'nowhere',
  ]);
  expect([
    statSync(world.path('run.sh')).mode & 0o100,
    statSync(world.path('secret')).mode & 0o777,
  ]).toEqual([0o100, 0o600]);
});

test('file tools cover ignored files, and commands cover tracked ones that a pattern ignores', async () => {
  const agent = await after(
    [read('local.env'), edit('local.env', '1', '2'), bash('rm forced.env')],
    {
      files: { '.gitignore': '*.env\n', 'local.env': '1', 'forced.env': '1' },
      prepare: (world) => world.git('add', '-f', 'forced.env'),
    },
  );
  expect(outcomes(await undo(agent))).toEqual({
    'forced.env': 'recreated',
    'local.env': 'restored',
  });
});

test('a file that a command merely stopped ignoring is not taken for new', async () => {
  const agent = await after([bash('rm .gitignore')], {
    files: { '.gitignore': '.env\ndata/\n', '.env': 'x', 'data/a': 'x' },
  });
  expect(outcomes(await undo(agent, { all: true }))).toEqual({ '.gitignore': 'recreated' });
});

test('nested repositories, a submodule and a locked index break nothing', async () => {
  const agent = await after([bash('echo 2 > nested/a; echo 2 > module/a; echo 2 > empty/new')], {
    prepare(world) {
      for (const folder of ['empty', 'nested', '../origin']) world.git('init', '-q', folder);
      for (const path of ['nested/a', '../origin/a']) world.write(path, '1');
      world.git('-C', '../origin', 'add', '.');
      world.git('-C', '../origin', 'commit', '-qm', 'One');
      world.git(
        '-c',
        'protocol.file.allow=always',
        'submodule',
        '-q',
        'add',
        '../origin',
        'module',
      );
      world.write('.git/index.lock', '');
    },
  });
  expect(outcomes(await undo(agent))).toEqual({
    'empty/new': 'removed',
    'module/a': 'restored',
    'nested/a': 'restored',
  });
  expect(agent.world.has('empty/.git')).toBe(true);
});

test("in a subfolder, the repository's ignore rules hold", async () => {
  const world = await createWorld({
    files: { '.gitignore': 'dist/\n', 'app/a': '1', 'app/package.json': '{"main": "dist/a.js"}' },
    script: [bash('echo 2 > a; mkdir dist; echo x > dist/a.js')],
  });
  const cwd = world.path('app');
  await world.run(['-p', 'Go', '--permission', 'auto'], { cwd });
  expect((await world.run(['undo'], { cwd })).stdout).toBe('a: restored\n');
});

test('undo moves no ref, leaves the index, and says that the turn made commits', async () => {
  const agent = await after([bash('echo 2 > a; git commit -qam Change')], { files: { a: '1' } });
  const before = [
    agent.world.git('rev-parse', 'HEAD'),
    readFileSync(agent.world.path('.git/index')),
  ];
  expect((await undo(agent)).caveats).toEqual([expect.stringContaining('made commits')]);
  expect([
    agent.world.git('rev-parse', 'HEAD'),
    readFileSync(agent.world.path('.git/index')),
  ]).toEqual(before);
  expect(agent.world.read('a')).toBe('1');
});

test('a file and a folder that swapped places swap back', async () => {
  const agent = await after([bash('rm -r a b; mkdir a; echo x > a/x; echo y > b')], {
    files: { a: '1', 'b/y': '2' },
  });
  await undo(agent);
  expect([agent.world.read('a'), agent.world.read('b/y')]).toEqual(['1', '2']);
});

test('undo does not write through a link that has since replaced a folder', async () => {
  const agent = await after([bash('rm sub/a')], { files: { 'sub/a': '1' } });
  rmSync(agent.world.path('sub'), { recursive: true });
  symlinkSync(agent.world.root, agent.world.path('sub'));
  await expect(undo(agent)).rejects.toThrow('sub/a has been replaced');
  expect(agent.world.has('../a')).toBe(false);
});

test('what a command changed before a crash can be undone, on confirmation', async () => {
  const world = await createWorld({ files: { a: '1' }, script: [bash('echo 2 > a; sleep 600')] });
  const run = world.start(['-p', 'Go', '--permission', 'auto']);
  run.child.stdin.end();
  await expect.poll(() => world.read('a')).toBe('2\n');
  await run.stop('SIGKILL');
  expect((await world.run(['undo'])).stdout).toContain("someone else's");
  expect((await world.run(['undo', '--all'])).status).toBe(0);
  expect(world.read('a')).toBe('1');
});

test('undo waits for a stop, and a redo can be undone again', async () => {
  const agent = await startAgent({ script: [bash('echo 1 > a'), { hang: true }] });
  await agent.send('Go');
  await expect.poll(() => agent.requests).toHaveLength(2);
  await expect(undo(agent)).rejects.toThrow('Stop it first');
  await agent.call('session/stop');
  for (const [step, exists] of [
    [undo, false],
    [redo, true],
    [undo, false],
  ]) {
    await step(agent);
    expect(agent.world.has('a')).toBe(exists);
  }
});
