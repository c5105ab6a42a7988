// `npm run test:windows`. It uses Node's own runner, since Vitest's binaries here are Linux's.
import assert from 'node:assert/strict';
import { closeSync, openSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { createJiti } from 'jiti';

const jiti = createJiti(import.meta.url, { fsCache: false });
const { calls, says, World } = await jiti.import('../support/world.ts');

assert.equal(process.platform, 'win32');

async function createWorld(context, { settings, ...options } = {}) {
  const shell = { path: process.env.COPPICE_TEST_BASH };
  const world = await World.create({ git: false, settings: { shell, ...settings }, ...options });
  context.after(() => world.close());
  return world;
}

/** One headless turn of the build. Without git no checkpoint is made, and only that is allowed. */
async function runTurn(world, mode) {
  const run = world.start([
    '-p',
    'Go',
    '--permission',
    mode,
    '--output',
    'jsonl',
    '--control',
    'stdio',
  ]);
  for (;;) {
    const { type, id, reason } = JSON.parse(await run.nextLine());
    if (type === 'agent_end') break;
    if (type !== 'approval_request') continue;
    const decision = reason.startsWith('The checkpoint failed') ? 'allow' : 'deny';
    run.tell({ type: 'approval', id, decision });
  }
  run.child.stdin.end();
  const { status, stderr } = await run.ended;
  assert.equal(status, 0, stderr);
}

async function runCalls(context, steps, options) {
  const world = await createWorld(context, { script: [...steps, says('Done.')], ...options });
  await runTurn(world, 'auto');
  return world;
}

const writing = (text) => `printf %s '${text}' > out.txt`;
const BACKSLASHES = String.raw`C:\\dir \\\\server "a\"b" \\d+ \n end\\`;

describe('bash gets as it was written', () => {
  for (const [name, text] of Object.entries({
    backslashes: BACKSLASHES,
    'a command of 9,000 characters': 'x'.repeat(9000),
    'a command of 100,000 characters': 'line\n'.repeat(20_000),
    'signs and other scripts': '%PATH% ^ & * ? {a,b} ~ /c/x @file 日本語 é 🌳',
  })) {
    test(name, async (context) => {
      const world = await runCalls(context, [calls('bash', { command: writing(text) })]);
      assert.ok(world.has('out.txt'), world.results[0]);
      assert.equal(world.read('out.txt'), text);
    });
  }

  test('a job', async (context) => {
    const world = await runCalls(context, [
      calls('job_start', { command: writing(BACKSLASHES) }),
      calls('bash', { command: 'until [ -s out.txt ]; do :; done' }),
    ]);
    assert.equal(world.read('out.txt'), BACKSLASHES);
  });

  test('a hook, which still has its input', async (context) => {
    const command = `${writing(BACKSLASHES)}; read -r event; printf %s "$event" > event.json`;
    const hooks = [{ name: 'Note', event: 'PreToolUse', action: { type: 'shell', command } }];
    const world = await runCalls(context, [calls('read', { path: '.' })], { settings: { hooks } });
    assert.equal(world.read('out.txt'), BACKSLASHES);
    assert.equal(JSON.parse(world.read('event.json')).event, 'PreToolUse');
  });
});

test('a command keeps its status and both streams, and leaves nothing', async (context) => {
  const command = 'echo "out${COPPICE_COMMAND}${COPPICE_COMMAND_FILE}"; echo error >&2; exit 7';
  const world = await runCalls(context, [calls('bash', { command })]);
  assert.match(world.results[0], /^out\nerror\n.*7/m);
  assert.deepEqual(
    readdirSync(tmpdir()).filter((name) => name.endsWith('.sh')),
    [],
  );
});

test("the file tools take Git Bash's paths", async (context) => {
  const script = [];
  const world = await createWorld(context, { script, files: { 'a.txt': 'one\r\n' } });
  const inBash = (name) =>
    world
      .path(name)
      .replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`)
      .replaceAll('\\', '/');
  script.push(
    calls('read', { path: inBash('a.txt') }),
    calls('edit', { path: inBash('a.txt'), old_string: 'one', new_string: 'two' }),
    calls('write', { path: inBash('b.txt'), content: 'new' }),
    says('Done.'),
  );
  // In this mode, a path that is taken to be outside the project is refused.
  await runTurn(world, 'edits');
  assert.equal(world.results[0], '1\tone');
  assert.deepEqual([world.read('a.txt'), world.read('b.txt')], ['two\r\n', 'new']);
});

describe('a file that another program has open', () => {
  const load = (name) => jiti.import(`../../main/platform/files/${name}.ts`);
  const EXCLUSIVELY = 0x1000_0000;

  async function holding(context, flags = 'r') {
    const world = await createWorld(context, { files: { 'held/a.txt': 'old' } });
    const path = world.path('held/a.txt');
    const { ino } = statSync(path, { bigint: true });
    const descriptor = openSync(path, flags);
    const isReplaced = () => statSync(path, { bigint: true }).ino !== ino;
    return { world, path, isReplaced, release: () => closeSync(descriptor) };
  }

  for (const [name, flags] of Object.entries({ shared: 'r', exclusively: EXCLUSIVELY })) {
    test(`${name}, for a moment, is replaced in one step`, async (context) => {
      const { writeAtomically } = await load('atomic-write');
      const { path, isReplaced, release } = await holding(context, flags);
      await Promise.all([writeAtomically(path, 'new'), delay(200).then(release)]);
      assert.deepEqual([readFileSync(path, 'utf8'), isReplaced()], ['new', true]);
    });
  }

  test('for good is written in place', async (context) => {
    const { writeAtomically } = await load('atomic-write');
    const { world, path, isReplaced, release } = await holding(context);
    await writeAtomically(path, 'new').finally(release);
    assert.deepEqual([readFileSync(path, 'utf8'), isReplaced()], ['new', false]);
    assert.deepEqual(readdirSync(world.path('held')), ['a.txt']);
  });

  test('is moved once it is let go, and stays if it never is', async (context) => {
    const { renamePatiently } = await load('rename');
    const { world, path, release } = await holding(context, EXCLUSIVELY);
    const move = (patienceMs) => renamePatiently(path, world.path('moved.txt'), { patienceMs });
    await assert.rejects(move(50), { code: 'EBUSY' });
    setTimeout(release, 100);
    await move();
    assert.equal(world.read('moved.txt'), 'old');
  });
});
