// What checkpoints keep, what they leave out, and what guards the rest.
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { getAttribute, setAttribute } from '@napi-rs/xattr';
import { expect, test } from 'vitest';
import { startAgent } from '../../support/agent';
import { after, bash, outcomes, redo, undo, writeLarge } from '../../support/undo';
import { calls, says } from '../../support/world';

const storeOf = (agent) => join(agent.state.path, '../../checkpoints');
const storedText = (agent) =>
  execFileSync('git', ['--git-dir', storeOf(agent), 'cat-file', '--batch-all-objects', '--batch'], {
    encoding: 'latin1',
  });
const PRIVATE_KEY = '-----BEGIN PRIVATE KEY-----\nPRIVATE\n-----END PRIVATE KEY-----\n';

test.each([
  'git clean -fdxq',
  'echo x > .env; rm data/deep/db.sqlite; : > app.log',
  'rm -r data .env app.log .gitignore',
])('ignored files come back after `%s`', async (command) => {
  const ignored = { '.env': 'ONLY=1\n', 'data/deep/db.sqlite': 'rows', 'app.log': 'lines' };
  const files = { '.gitignore': '.env\ndata/\n*.log\n', ...ignored };
  const agent = await after([bash(command)], { files });
  await undo(agent, { all: true });
  expect(Object.keys(files).map((path) => agent.world.read(path))).toEqual(Object.values(files));
});

test('what is new in an ignored folder is kept by the next checkpoint', async () => {
  const agent = await after([bash('touch x'), says('One'), bash('rm -r data')], {
    files: { '.gitignore': 'data/\n', 'data/a': '1' },
  });
  for (const path of ['data/b', 'data/sub/c']) agent.world.write(path, 'later');
  await agent.run('Again');
  expect(Object.keys(outcomes(await undo(agent)))).toEqual(['data/a', 'data/b', 'data/sub/c']);
});

test.runIf(process.platform === 'linux')(
  'attributes and permissions come back as they last were',
  async () => {
    const agent = await after([bash('touch x'), says('One'), bash('rm a b; echo 2 > b')], {
      files: { a: '1', b: '1' },
    });
    const paths = ['a', 'b'].map((name) => agent.world.path(name));
    // git tells times apart by the second.
    await sleep(1100);
    for (const path of paths) await setAttribute(path, 'user.tag', 'red');
    chmodSync(paths[0], 0o600);
    await agent.run('Again');
    await undo(agent);
    const tags = await Promise.all(paths.map((path) => getAttribute(path, 'user.tag')));
    expect([tags.join(), statSync(paths[0]).mode & 0o777]).toEqual(['red,red', 0o600]);
  },
);

test('only folders that a tool rebuilds are left out', async () => {
  const TAG = 'Signature: 8a477f597d28d172789f06886806bc55\n';
  const rebuilt = [
    ...['node_modules/a/f', 'web/dist/f', 'web/.next/f', 'rust/target/f', 'env/f', 'cache/f'],
    ...['data/node_modules/f', 'hides/v/f', 'lib/dist/f', 'tool/dist/f', 'go/vendor/f'],
  ];
  const kept = [
    ...['dist/f', 'target/f', 'data/build/f', 'web/build/f', 'node_modules/tracked'],
    ...['plain/dist/f', 'plain/build/f', 'plain/coverage/f', 'plain/vendor/f', 'data/in-place/f'],
  ];
  const agent = await after([bash('touch x')], {
    files: {
      '.gitignore': 'dist/\n.next/\ntarget/\nenv/\ncache/\ndata/\nbuild/\ncoverage/\nvendor/\n',
      'web/package.json': '{"devDependencies": {"vite": "8"}}',
      'lib/tsconfig.json': '{"compilerOptions": {"outDir": "./dist"}}',
      'tool/package.json': '{"scripts": {"build": "esbuild a.ts --outdir=dist"}}',
      'plain/package.json': '{"scripts": {"build": "node build/go.js -o dist-web"}}',
      ...{ 'plain/Gemfile': '', 'go/vendor/modules.txt': '' },
      ...{ 'data/in-place/CMakeCache.txt': '', 'data/in-place/CMakeLists.txt': '' },
      ...{ 'rust/Cargo.toml': '', 'env/pyvenv.cfg': '' },
      ...{ 'cache/CACHEDIR.TAG': TAG, 'hides/CACHEDIR.TAG': TAG, 'hides/.gitignore': '*\n' },
    },
    prepare(world) {
      for (const path of [...rebuilt, ...kept]) world.write(path, `<${path}>`);
      world.git('add', '-f', 'node_modules/tracked');
    },
  });
  const stored = storedText(agent);
  expect([...rebuilt, ...kept].filter((path) => stored.includes(`<${path}>`))).toEqual(kept);
});

test.each(['rm big', 'echo x > big', 'printf x | dd of=big conv=notrunc', 'mv big other'])(
  'a large file comes back after `%s`, again and again',
  async (command) => {
    const agent = await after([bash(command)], {
      prepare: (world) => writeLarge(world, 'big', 33, 'start'),
    });
    const { world } = agent;
    const look = () => [statSync(world.path('big')).size, world.read('big').slice(0, 5)];
    await undo(agent, { all: true });
    expect(look()).toEqual([33 * 2 ** 20, 'start']);
    await redo(agent);
    expect(world.has('big') && world.read('big').startsWith('start')).toBe(false);
    await undo(agent, { all: true });
    expect([...look(), world.has('other')]).toEqual([33 * 2 ** 20, 'start', false]);
  },
);

test('a large file that two turns changed goes back through both, unless it was edited since', async () => {
  const script = [bash('echo 1 >> big'), says('One'), bash('echo 2 >> big')];
  const agent = await after(script, { prepare: (world) => writeLarge(world, 'big', 33) });
  await agent.run('Again');
  await undo(agent);
  const once = readFileSync(agent.world.path('big'));
  writeFileSync(agent.world.path('big'), 'mine', { flag: 'a' });
  await expect(undo(agent)).rejects.toThrow('big has later edits');
  agent.world.write('big', once);
  await undo(agent);
  expect(statSync(agent.world.path('big')).size).toBe(33 * 2 ** 20);
});

test('no credential and no denied file is copied, unless git tracks the credential', async () => {
  const secrets = {
    '.ssh/config': 'PRIVATE',
    '.netrc': 'PRIVATE',
    'certs/site.key': PRIVATE_KEY,
    '.npmrc': '//npm.example.com/:_authToken=PRIVATE\n',
    '.env': 'PRIVATE=1\nTEST_KEY=dummy-key\n',
    'denied/a': 'PRIVATE',
    'b.pem': 'PRIVATE',
  };
  const agent = await after([bash('touch x')], {
    files: { '.gitignore': '.env\n', 'fixture.key': PRIVATE_KEY.replace('\nPRIVATE', '\nFIXTURE') },
    settings: { permissions: { deny: ['read(denied/)'], softDeny: ['read(*.pem)'] } },
    prepare(world) {
      for (const [path, content] of Object.entries(secrets)) world.write(path, content);
      world.write('sub/.npmrc', '_authToken=${VARIABLE}\n');
    },
  });
  expect(
    storedText(agent)
      .match(/FIXTURE|VARIABLE|PRIVATE(?! KEY)/g)
      .sort(),
  ).toEqual(['FIXTURE', 'VARIABLE']);
});

test.each([
  [calls('write', { path: '.netrc', content: 'x' }), '.netrc: a credential'],
  [bash('echo x > .env'), '.env: what a read rule denies'],
  [bash('git clean -fdxq'), '.env, vault/: what a read rule denies'],
  [bash('rm vault/a'), 'vault/: what a read rule denies'],
])('without a sandbox, call %# asks before it destroys what is not kept', async (step, reason) => {
  const files = { '.netrc': 'only', '.env': 'only', 'vault/a': 'only' };
  const agent = await startAgent({
    script: [calls('read', { path: '.netrc' }), bash('echo x > other'), step],
    settings: {
      permissions: {
        allow: ['read(.netrc)', 'edit(.netrc)'],
        deny: ['read(.env)', 'read(vault/)'],
      },
    },
  });
  for (const [path, content] of Object.entries(files)) agent.world.write(path, content);
  await agent.send('Go');
  expect(await agent.approval()).toMatchObject({
    reason: expect.stringContaining(reason),
    rules: [],
  });
  expect(Object.keys(files).map((path) => agent.world.read(path))).toEqual(Object.values(files));
  await agent.answer('allow');
  await agent.ended();
  expect(await agent.world.run(['undo', '--all'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`copy: ${reason.split(/[:,]/)[0]}`),
  });
  expect(storedText(agent)).not.toContain('only');
});

test('a call that asks anyway asks once, and says what undo could not bring back', async () => {
  const agent = await startAgent({ mode: 'review', script: [bash('rm .netrc')] });
  agent.world.write('.netrc', 'only');
  await agent.send('Go');
  expect((await agent.approval()).reason).toMatch(/may hold credentials.*not bring back \.netrc/);
  await agent.answer('allow');
  await agent.ended();
  expect(agent.world.has('.netrc')).toBe(false);
});

test('a key that the turn itself has made is not guarded from it', async () => {
  const agent = await after([bash('cp ../key made.pem'), bash('rm made.pem')], {
    files: { '../key': PRIVATE_KEY },
  });
  expect(agent.world.has('made.pem')).toBe(false);
});

test('a file that a command turned into a credential still comes back', async () => {
  const agent = await after([bash('cp ../key notes')], {
    files: { '../key': PRIVATE_KEY },
    prepare: (world) => world.write('notes', 'mine'),
  });
  await expect(undo(agent)).rejects.toThrow('notes has been replaced');
  rmSync(agent.world.path('notes'));
  await undo(agent);
  expect(agent.world.read('notes')).toBe('mine');
});

test('once a checkpoint fails, only what cannot write runs unasked', async () => {
  const script = [bash('echo 1 > a'), says('One'), bash('cat a'), bash('rm a'), bash('echo 2 > a')];
  const agent = await after(script);
  rmSync(join(storeOf(agent), 'objects'), { recursive: true });
  await agent.send('Again');
  expect(await agent.approval()).toMatchObject({
    summary: 'rm a',
    reason: expect.stringContaining('The checkpoint failed'),
  });
  await agent.answer('deny');
  await expect.poll(() => agent.state.approvals[0]?.summary).toBe('echo 2 > a');
  expect(agent.world.read('a')).toBe('1\n');
  await agent.answer('allow');
  await agent.ended();
  // No older turn is undone in its place.
  expect(await agent.world.run(['undo'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('checkpoint failed'),
  });
  expect(agent.world.read('a')).toBe('2\n');
});

test('a checkpoint that fails after its call is finished by the next undo', async () => {
  const objects = '$(echo ../.coppice/projects/*/checkpoints)/objects';
  const agent = await after([bash(`rm a; mv ${objects} ../objects`)], { files: { a: 'mine' } });
  execFileSync('mv', [agent.world.path('../objects'), join(storeOf(agent), 'objects')]);
  await undo(agent, { all: true });
  expect(agent.world.read('a')).toBe('mine');
});

test.runIf(process.platform === 'linux')('names that are not UTF-8 survive', async () => {
  const names = ['caf\xe9.txt', 'd\xff/a', 'data/\xe9', 'r\xe9po/a'];
  const at = (world, name) => Buffer.from(world.path(name), 'latin1');
  const agent = await after([bash("rm -r caf* d*; echo 2 > r*po/a; echo x > $'new\\xe9'")], {
    files: { '.gitignore': 'data/\n' },
    prepare(world) {
      for (const folder of ['d\xff', 'data']) mkdirSync(at(world, folder));
      execFileSync('bash', ['-c', "git init -q $'r\\xe9po'"], { cwd: world.project });
      for (const name of names) writeFileSync(at(world, name), name, 'latin1');
    },
  });
  const { world } = agent;
  expect((await world.run(['undo', '--all'])).status).toBe(0);
  expect(names.map((name) => readFileSync(at(world, name), 'latin1'))).toEqual(names);
  expect(existsSync(at(world, 'new\xe9'))).toBe(false);
  await world.run(['redo']);
  expect([...names, 'new\xe9'].map((name) => existsSync(at(world, name)))).toEqual([
    ...[false, false, false, true, true],
  ]);
});

const foldsCase = (() => {
  const probe = join(tmpdir(), `coppice-case-${process.pid}`);
  writeFileSync(`${probe}a`, '');
  const folds = existsSync(`${probe}A`);
  rmSync(`${probe}a`);
  return folds;
})();

test.runIf(foldsCase).each([
  ['mv Src/Button.tsx Src/x; mv Src/x Src/button.tsx', 'Src/button.tsx'],
  ['mv Src x; mv x src', 'src/Button.tsx'],
])('where case is folded, `%s` goes back and forth', async (command, renamed) => {
  const agent = await after([bash(command)], { files: { 'Src/Button.tsx': 'only' } });
  const { world } = agent;
  const listing = () =>
    readdirSync(world.project)
      .filter((name) => name !== '.git')
      .flatMap((folder) => readdirSync(world.path(folder)).map((name) => `${folder}/${name}`));
  await expect(undo(agent, { all: true, leave: [renamed] })).rejects.toThrow('has been replaced');
  await undo(agent, { all: true });
  expect([listing(), world.read(renamed)]).toEqual([['Src/Button.tsx'], 'only']);
  await redo(agent);
  expect([listing(), world.read(renamed)]).toEqual([[renamed], 'only']);
});

test.runIf(foldsCase)(
  'where case is folded, a write under another spelling is undone',
  async () => {
    const path = 'readme.md';
    const agent = await after([calls('read', { path }), calls('write', { path, content: 'new' })], {
      files: { 'README.md': 'old' },
    });
    await undo(agent);
    expect([readdirSync(agent.world.project).sort(), agent.world.read(path)]).toEqual([
      ['.git', 'README.md'],
      'old',
    ]);
  },
);
