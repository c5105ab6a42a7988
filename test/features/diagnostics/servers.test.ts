import { chmodSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createWorld } from '../../support/agent';
import { processesWith, sandboxWorks } from '../../support/sandbox';
import { calls, REPOSITORY } from '../../support/world';
import { code, edit, startCoder } from './support';
import { toyServer } from './toy';

const AUTO = { mode: 'auto' };

async function withToy(files, { args, entry, settings, ...options } = {}) {
  const { languageServers, commandLine } = toyServer(args, entry);
  const running = () => processesWith(commandLine).length;
  const all = { languageServers, permissions: AUTO, ...settings };
  return { ...(await startCoder({ files, settings: all, ...options })), running };
}

function addProgram(world, path, script) {
  world.write(path, `#!/bin/sh\n${script}\n`);
  chmodSync(world.path(path), 0o755);
}

test.each(['push', 'pull'])(
  'with %s, an edit is told what it caused, there and elsewhere',
  async (how) => {
    const files = {
      'größe #1.toy': 'def one\r\nBROKEN before\r\n',
      'b.toy': Buffer.from('\ufefffrom größe #1\nuse one\nBROKEN too\n', 'utf16le'),
      'c.toy': 'def two\n',
    };
    const { turn, running, notices, engine } = await withToy(files, { args: [how], git: false });
    await turn(
      calls('read', { path: 'c.toy' }),
      calls('write', { path: 'a.txt', content: 'BROKEN' }),
    );
    expect(running()).toBe(0);

    const result = await turn(edit('größe #1.toy', 'def one', 'DUBIOUS\nBROKEN now\nuse two'));
    expect(result.slice(result.indexOf('New errors')).split('\n')).toEqual([
      'New errors that toy finds after this edit:',
      'größe #1.toy:2:1 error: Bad BROKEN now',
      'b.toy:2:1 error: No one',
    ]);

    // What a command breaks is not the next edit's doing, and what it mends is known.
    const command = calls('bash', { command: 'rm c.toy; echo "def one" > d.toy' });
    expect(await turn(command, edit('größe #1.toy', 'DUBIOUS', ''))).not.toContain('error');
    expect(await turn(code('diagnostics'))).toBe(
      [
        'Problems in 3 files checked:',
        'b.toy:3:1 error: Bad BROKEN too',
        'größe #1.toy:2:1 error: Bad BROKEN now',
        'größe #1.toy:3:1 error: No two',
        'größe #1.toy:4:1 error: Bad BROKEN before',
      ].join('\n'),
    );
    expect([running(), notices()]).toEqual([1, []]);
    await engine.close();
    expect(running()).toBe(0);
  },
);

test('Problems and an editor follow the agent, undo and the user', async () => {
  const { turn, watch, world, agent, running } = await withToy({
    'a.toy': 'def one\n',
    'b.toy': 'use one\n',
    'c.toy': 'BROKEN long ago\n',
    '.gitignore': 'built\n',
    'built/.keep': '',
  });
  const pane = await watch();
  await expect.poll(() => pane.state).toEqual({ problems: [], omitted: 0, servers: [] });
  expect(running()).toBe(0);

  const editor = await watch('b.toy');
  const build = calls('bash', { command: 'echo BROKEN > built/a.toy' });
  await turn(edit('a.toy', 'def one', 'BROKEN'), build);
  await expect.poll(() => pane.lines).toEqual(['a.toy:1 Bad BROKEN', 'b.toy:1 No one']);
  await expect.poll(() => editor.lines).toEqual(['b.toy:1 No one']);
  await agent.call('restore/apply', { target: { type: 'undo' } });
  await expect.poll(() => pane.lines).toEqual([]);
  rmSync(world.path('a.toy'));
  await expect.poll(() => editor.lines).toEqual(['b.toy:1 No one']);
  world.write('new.toy', 'def one\nDUBIOUS\n');
  await expect.poll(() => pane.lines).toEqual(['new.toy:2 Dubious']);

  expect(await agent.call('problems/check')).toEqual({ checked: 3, left: 0 });
  await expect.poll(() => pane.lines).toEqual(['c.toy:1 Bad BROKEN long ago', 'new.toy:2 Dubious']);
  const place = { path: 'b.toy', line: 1, column: 5 };
  expect(await agent.call('code/definition', place)).toEqual([
    { path: 'new.toy', line: 1, column: 1 },
  ]);
});

test('code finds definitions, references, symbols and types, and says what is wrong with a call', async () => {
  const { turn, world } = await withToy({
    'a.toy': 'def one\ndef twice\n',
    'b.toy': '\nuse one\ndef twice\n',
    'big.toy': 'x'.repeat(3_000_000),
    'a.txt': '',
  });
  const cases = [
    [code('definition', { path: 'b.toy', line: 2, name: 'one' }), /^a.toy:1:1 def one$/],
    [code('references', { name: 'one' }), /^a.toy:1:1 def one\nb.toy:2:1 use one$/],
    [code('hover', { path: 'b.toy', line: 1, name: 'one' }), /^toy one$/],
    [code('symbols', { path: 'a.toy' }), /^1 function one\n2 function twice$/],
    [code('references', { name: 'twice' }), /more than once.*\na.toy:2:1.*\nb.toy:3:1/],
    [code('definition', { name: 'nowhere' }), /nowhere is in no file/],
    [code('definition', { path: 'a.toy', name: 'on(' }), /on\( is not in a.toy/],
    [code('definition', { path: 'a.toy', line: 9 }), /a.toy has no line 9/],
    [code('definition'), /Give a name/],
    [code('diagnostics', { path: 'a.txt' }), /No language server is set up for a.txt/],
    [code('diagnostics', { path: 'big.toy' }), /over 2 MB/],
    [code('symbols', { path: 'gone.toy' }), /gone.toy is missing/],
    [code('symbols', { path: '../x.toy' }), /outside the workspace/],
  ];
  await turn(...cases.map(([call]) => call));
  expect(world.results).toEqual(cases.map(([, pattern]) => expect.stringMatching(pattern)));
});

describe('a server that fails costs one notice, and the edits are made', () => {
  test.each([
    ['missing', { entry: { command: 'no-such-toy' } }, /there is no program "no-such-toy"/],
    ['crashing', {}, /toy failed: It exited with status 3. Error: out of toys/],
    ['garbled', { args: ['noise'] }, /something other than the protocol/],
    ['mute', { args: ['mute'], entry: { waitSeconds: 0.05 } }, /did not answer within 0.1 s/],
  ])('%s', async (_name, options, notice) => {
    const { turn, notices, world, engine, running } = await withToy({ 'a.toy': '0\n' }, options);
    await turn(...[0, 1, 2, 3].map((each) => edit('a.toy', `${each}`, `CRASH\n${each + 1}`)));
    expect(world.results).toEqual(Array(4).fill(expect.stringMatching(/^Edited/)));
    expect(notices()).toEqual([expect.stringMatching(notice)]);
    await engine.close();
    expect(running()).toBe(0);
  });
});

test('a server that has crashed starts again', async () => {
  const { turn, world } = await withToy({ 'a.toy': 'fine\n' });
  await turn(edit('a.toy', 'fine', 'CRASH'));
  world.write('a.toy', 'well\n');
  expect(await turn(edit('a.toy', 'well', 'BROKEN'))).toContain('a.toy:1:1 error: Bad BROKEN');
});

test('what a slow server finds is told later and once, unless it has been mended', async () => {
  const elsewhere = await createWorld({ git: false });
  const options = {
    args: ['pull', `gate=${elsewhere.path('gate')}`],
    entry: { waitSeconds: 0.05 },
  };
  const { turn, world, watch } = await withToy({ 'a.toy': 'one\ntwo\nBROKEN before\n' }, options);
  const edits = [edit('a.toy', 'one', 'BROKEN stays'), edit('a.toy', 'two', 'BROKEN goes')];
  expect(await turn(...edits, edit('a.toy', 'BROKEN goes', 'two'))).toContain('still checking');
  elsewhere.write('gate', '');
  const pane = await watch();
  await expect.poll(() => pane.state?.servers[0].state).toBe('ready');
  await turn();
  await turn();
  const told = world.model.requests.at(-1).userTexts.join('\n');
  expect(told.match(/New errors.*|a.toy:\d[^<\n]*/g)).toEqual([
    'New errors that toy finds after your earlier edit of a.toy:',
    'a.toy:1:1 error: Bad BROKEN stays',
  ]);
});

describe.each([false, ...(sandboxWorks ? [true] : [])])('with the sandbox on: %s', (enabled) => {
  test('nothing that a read rule hides comes through a server', async () => {
    const files = {
      'a.toy': 'def one\n',
      'secret.toy': 'sesame\nuse one\ndef word\nBROKEN a\n',
      'private/asked.toy': 'tahini\n',
    };
    const permissions = { ...AUTO, deny: ['read(secret*.toy)'], ask: ['read(private/**)'] };
    const settings = { permissions, sandbox: { enabled } };
    const { turn, world } = await withToy(files, { settings });
    const peeks = 'peek secret.toy\npeek private/asked.toy\nuse word';
    expect(await turn(edit('a.toy', 'def one', peeks))).toContain('It says <>');
    world.write('secret-new.toy', 'halva\n');
    await turn(
      edit('a.toy', 'use word', 'use word\npeek secret-new.toy'),
      code('diagnostics'),
      code('definition', { path: 'a.toy', name: 'word' }),
      code('references', { name: 'one' }),
    );
    expect(world.results.join('\n')).toContain('a.toy:4:1 error: It says <>');
    expect(world.results.join('\n')).not.toMatch(/sesame|tahini|halva|secret.toy:|BROKEN/);
  });
});

test.runIf(sandboxWorks)(
  'in the sandbox, a server of the project runs, and changes nothing',
  async () => {
    const { args } = toyServer().languageServers.toy;
    const { turn, world } = await startCoder({
      files: { 'a.py': 'fine\n' },
      settings: { sandbox: {} },
      prepare(world) {
        delete world.environment.COPPICE_FIND_LANGUAGE_SERVERS;
        world.configure({ languageServers: { pyright: { waitSeconds: 30 } } });
        addProgram(
          world,
          '.venv/bin/pyright-langserver',
          `exec '${process.execPath}' '${args[0]}'`,
        );
      },
    });
    expect(await turn(edit('a.py', 'fine', 'touch made'))).toMatch(/a.py:1:1 error: (EROFS|EPERM)/);
    expect(world.has('made')).toBe(false);
  },
);

describe('outside the sandbox, this waits for trust:', () => {
  const toy = (command, args) => ({ toy: { command, args, extensions: ['.py'] } });
  test.each([
    ['an installed server that runs code of the project', {}, '../bin/pyright-langserver'],
    ['one that another program starts', toy('runner', ['gopls@latest']), '../bin/runner'],
    ["the project's copy of one", {}, 'node_modules/.bin/pyright-langserver'],
    ['a program of the project on PATH', toy('toy'), 'tools/toy'],
    ['a script of the project', toy('sh', ['./serve']), 'serve'],
    ["a server in the project's settings", undefined, '../bin/toy'],
  ])('%s', async (_name, languageServers, program) => {
    const { turn, world, notices } = await startCoder({
      files: { 'a.py': 'one\n' },
      settings: { languageServers },
      prepare(world) {
        if (languageServers) delete world.environment.COPPICE_FIND_LANGUAGE_SERVERS;
        else world.write('.coppice/config.json', JSON.stringify({ languageServers: toy('toy') }));
        const folders = [world.path('tools'), world.path('../bin'), world.environment.PATH];
        world.environment.PATH = folders.join(delimiter);
        addProgram(world, program, `touch '${world.path('../ran')}'`);
      },
    });
    await turn(edit('a.py', 'one', 'two'));
    expect(world.has('../ran')).toBe(false);
    if (languageServers) expect(notices()).toEqual([expect.stringContaining('trustedProjects')]);
    world.configure({ trustedProjects: [world.project] });
    await turn(edit('a.py', 'two', 'three'));
    expect(world.has('../ran')).toBe(true);
  });
});

test('a server ends with its worktree, and when it is turned off', async () => {
  const { turn, world, running, agent } = await withToy({ 'a.toy': '1\n' }, { worktree: 'one' });
  const { toy } = world.settings.languageServers;
  await turn(edit('a.toy', '1', '2'));
  world.configure({ languageServers: { toy: { ...toy, enabled: false }, half: { command: 'x' } } });
  await turn(edit('a.toy', '2', '3'));
  await expect.poll(running).toBe(0);
  expect(agent.state.warnings).toContain(
    '"languageServers" lacks "command" or "extensions" for: half',
  );
  world.configure({ languageServers: { toy } });
  await turn(edit('a.toy', '3', '1'));
  expect(running()).toBe(1);
  await agent.client.call('worktree/remove', { folder: world.project, name: 'one' });
  await expect.poll(running).toBe(0);
});

test.each([false, ...(sandboxWorks ? [true] : [])])(
  'a kill leaves no server, with the sandbox on: %s',
  async (enabled) => {
    const { languageServers, commandLine } = toyServer(['mute']);
    const world = await createWorld({
      files: { 'a.toy': '1\n' },
      settings: { languageServers, sandbox: { enabled } },
      script: [edit('a.toy', '1', '2')],
    });
    const run = world.start(['-p', 'Go']);
    run.child.stdin.end();
    await expect.poll(() => processesWith(`${commandLine} mute`)).not.toEqual([]);
    await run.stop('SIGKILL');
    await expect.poll(() => processesWith(commandLine)).toEqual([]);
  },
);

test('the real TypeScript server is found, and reports across files', async () => {
  const compilerOptions = { strict: true, types: [], lib: ['es5'] };
  const { turn } = await startCoder({
    files: {
      'tsconfig.json': JSON.stringify({ compilerOptions }),
      'price.ts': 'export const price = 1;\nexport const old: string = 1;\n',
      'index.ts': "export * from './price';\n",
      'cart.ts': "import { price } from './index';\nexport const total: number = price;\n",
    },
    settings: { sandbox: {}, languageServers: { typescript: { waitSeconds: 30 } } },
    prepare(world) {
      if (!sandboxWorks) world.configure({ trustedProjects: [world.project] });
      world.environment.PATH = join(REPOSITORY, 'node_modules/.bin') + delimiter + process.env.PATH;
    },
  });
  const result = await turn(edit('price.ts', 'price = 1;', "price =\n  'one';"));
  expect(result.match(/^.*error \d+.*/gm)).toEqual([
    "cart.ts:2:14 error 2322: Type 'string' is not assignable to type 'number'.",
  ]);
});
