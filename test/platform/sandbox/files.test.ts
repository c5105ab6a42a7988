import { chmodSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sandboxedWorld, sandboxWorks } from '../../support/sandbox';

describe.skipIf(!sandboxWorks)('a sandboxed command', { timeout: 60_000 }, () => {
  test('runs unasked, and writes in its workspace, $TMPDIR and package caches', async () => {
    const { world, shell } = await sandboxedWorld();
    const said = await shell.run(
      'echo a > made && echo b > "$(mktemp)" && echo c > ~/.npm/cached && echo fine',
    );
    expect(said).toBe('fine');
    expect([world.read('made'), world.read('../.npm/cached')]).toEqual(['a\n', 'c\n']);
  });

  test('cannot write elsewhere, through a link either, and the model is told', async () => {
    const { world, shell } = await sandboxedWorld();
    symlinkSync(world.root, world.path('up'));
    const said = await shell.run('touch ../outside up/linked; echo x >> ~/.bashrc; echo over');
    expect(said).toMatch(/sandbox.*"unsandboxed": true/s);
    expect([world.has('../outside'), world.has('../linked')]).toEqual([false, false]);
    expect(world.read('../.bashrc')).not.toContain('x');
    expect(await shell.run('exit 3')).not.toMatch(/sandbox/);
  });

  test('asks before it runs unsandboxed', async () => {
    const { world, shell } = await sandboxedWorld();
    const running = shell.run('touch ../outside', { unsandboxed: true });
    await shell.agent.answer('allow');
    await running;
    expect(world.has('../outside')).toBe(true);
  });

  test('writes where allowWrite says, from the next run on', async () => {
    const { world, shell } = await sandboxedWorld();
    for (const name of ['near', 'far [1]']) mkdirSync(world.path(`../${name}`));
    await shell.run('touch ../near/early');
    world.configure({ sandbox: { allowWrite: ['../near', '~/far [1]'] } });
    await shell.run('touch ../near/late "../far [1]/late"');
    expect(readdirSync(world.path('../near'))).toEqual(['late']);
    expect(world.has('../far [1]/late')).toBe(true);
  });

  test('reads no keys, no ~/.ssh and nothing that a read rule denies', async () => {
    const hidden = ['../.coppice/.env', '../.ssh/id', 'api/.env', 'vault/a', 'a.pem', 'deep/b.p12'];
    hidden.push('../.coppice/remote/resident.json');
    const { world, shell } = await sandboxedWorld({
      settings: { permissions: { deny: ['read(**/.env)', 'read(vault/**)', 'read(*.{pem,p12})'] } },
      prepare: (world) => hidden.forEach((path) => world.write(path, 'PLACE=hidden\n')),
    });
    world.write('.env.example', 'PLACE=shown\n');
    // In a script, so that the sandbox is tested and not the rules' reading of the command.
    world.write('look.sh', `cat ${hidden.join(' ')} .env.example ~/.coppice/config.json`);
    const said = await shell.run('sh look.sh');
    expect(said).toContain('PLACE=shown');
    expect(said).not.toMatch(/PLACE=hidden|baseUrl/);
    expect(said).toMatch(/sandbox hides .*\.ssh/);
  });

  test('gets its words unchanged, however many quotes they hold', async () => {
    const { world, shell } = await sandboxedWorld();
    const text = `it's "$HOME" \`x\` \\ ! é\n`.repeat(2000);
    await shell.run(`cat > quoted <<'END'\n${text}END\nenv | grep -c COPPICE_WORD`);
    expect(world.read('quoted')).toBe(text);
    expect(world.results.at(-1)).toMatch(/^0/);
  });

  test('sees no file of the sandbox in its workspace, and git no folder', async () => {
    const { shell } = await sandboxedWorld({ files: { 'a.txt': '' } });
    expect(await shell.run('ls -A; git add -A; git status --short')).toMatch(
      /^(\.coppice\n)?\.git\na\.txt$/,
    );
  });

  test('cannot change what editors, nested repositories or Coppice would run', async () => {
    const files = { '.coppice/config.json': '{}', '.envrc': '' };
    const { world, shell } = await sandboxedWorld({ files });
    world.write('.vscode/tasks.json', '{}');
    world.git('init', '-q', 'libs/inner');
    const paths = [...Object.keys(files), '.vscode/tasks.json', 'libs/inner/.git/config'];
    const before = paths.map((path) => world.read(path));
    world.write('spoil.sh', `for f in ${paths.join(' ')}; do echo x >> $f; done; mv .coppice old`);
    await shell.run('sh spoil.sh');
    expect(paths.map((path) => world.read(path))).toEqual(before);
  });

  test('cannot give itself settings in a project that is trusted whatever it holds', async () => {
    const { world, open } = await sandboxedWorld({ files: { 'a.txt': '' } });
    const shell = await open({ trustProject: true });
    world.write('free.sh', 'mkdir -p .coppice; echo {} > .coppice/config.json');
    await shell.run('sh free.sh');
    expect(readdirSync(world.path('.coppice'))).toEqual([]);
    expect(await shell.run('git stash -q -u && git status --short && echo clean')).toBe('clean');
  });

  test('cannot make settings in any other project, but finds an empty folder empty', async () => {
    const { world, shell, engine } = await sandboxedWorld({ files: { 'a.txt': '' } });
    await shell.run('mkdir .coppice; echo "{" | tee .coppice/config.json');
    expect(readdirSync(world.path('.coppice'))).toEqual([]);
    await shell.run('rm a.txt');
    expect(await shell.run('ls -A')).toBe('.git');
    await shell.run('touch a.txt');
    await shell.run('true');
    await engine.close();
    expect(world.has('.coppice')).toBe(false);
  });

  test("writes in any tool's cache, but not in one that a shell or Coppice runs", async () => {
    const open = [
      '.cache/unheard-of/a',
      '.unheard/cache/a',
      '.unheard-cache/a',
      'moved/a',
      'npm/a',
    ];
    const closed = ['.cache/p10k-instant-prompt.zsh', '.coppice/cache/a', '.unheard/bin/a'];
    const { world, shell } = await sandboxedWorld({
      prepare(world) {
        for (const path of [...open, ...closed]) world.write(`../${path}`, 'old');
        world.write('../.npmrc', 'cache=~/npm\r\n');
        world.environment.UNHEARD_CACHE_DIR = world.path('../moved');
      },
    });
    world.write('try.sh', `cd; for f in ${[...open, ...closed].join(' ')}; do echo >> $f; done`);
    await shell.run('sh try.sh');
    expect([...open, ...closed].filter((path) => world.read(`../${path}`) !== 'old')).toEqual(open);
  });

  test('gains nothing by leaving a link in the place of a cache', async () => {
    const { world, shell, open } = await sandboxedWorld({
      files: { 'inner/a': '', '../letters/a': '' },
      prepare: (world) => (world.environment.TOOL_CACHE_DIR = world.path('../.cache/tool')),
    });
    await shell.run('ln -s ~/letters ~/.cache/tool');
    await (await open({ folder: world.path('inner') })).run('touch ~/letters/planted');
    expect(readdirSync(world.path('../letters'))).toEqual(['a']);
  });

  test('has the same $TMPDIR outside the sandbox, which no other workspace sees', async () => {
    const { world, shell, open } = await sandboxedWorld({ files: { '../other/a': '' } });
    const folder = await shell.run('echo note > "$TMPDIR/a"; echo "$TMPDIR"');
    const outside = shell.run('cat "$TMPDIR/a"', { unsandboxed: true });
    await shell.agent.answer('allow');
    expect(await outside).toBe('note');
    const other = await open({ folder: world.path('../other') });
    expect(await other.run(`cat ${folder}/a`)).not.toContain('note');
  });

  test('is held to read rules in folders whose names look like patterns', async () => {
    const { world, open } = await sandboxedWorld({
      settings: { permissions: { deny: ['read(*.pem)', 'read(app/\\[id\\]/key)'] } },
    });
    const folder = '../odd {a,b} [c]*';
    for (const name of ['a.pem', 'app/[id]/key']) world.write(`${folder}/${name}`, 'DENIED');
    world.write(`${folder}/look.sh`, 'cat a.pem app/*/key; echo looked');
    const said = await (await open({ folder: world.path(folder) })).run('sh look.sh');
    expect(said).toContain('looked');
    expect(said).not.toContain('DENIED');
  });

  test('cannot carry a denied file away from its rule', async () => {
    const { world, shell } = await sandboxedWorld({
      settings: { permissions: { deny: ['read(a/b/c.txt)', 'read(~/far/**/*.pem)'] } },
      prepare: (world) =>
        ['a/b/c.txt', '../far/x/y.pem'].map((path) => world.write(path, 'DENIED')),
    });
    world.write('move.sh', 'mv a z; mv a/b a/z; unshare -Urm true && echo mounts; cat ~/far/x/*');
    expect(await shell.run('sh move.sh')).not.toMatch(/DENIED|^mounts/m);
    expect(world.has('a/b/c.txt')).toBe(true);
  });

  test.skipIf(process.platform !== 'linux')(
    "has the namespaces that a browser's own sandbox takes",
    async () => {
      const { shell } = await sandboxedWorld();
      expect(await shell.run('unshare --user --pid --net --fork echo fine')).toBe('fine');
    },
  );

  test('says that it would leave the sandbox, whatever else asks', async () => {
    const { shell } = await sandboxedWorld({ settings: { permissions: { ask: ['bash(ls*)'] } } });
    const running = shell.run('ls; touch ../z', { unsandboxed: true });
    await shell.agent.answer('unattended');
    expect(await running).toMatch(/The rule bash\(ls\*\).* It would run outside the sandbox/);
  });

  test("cannot change Coppice's home from a workspace that holds it", async () => {
    const { world, open } = await sandboxedWorld();
    const shell = await open({ folder: world.root });
    world.write(
      '../spoil.sh',
      'touch made .coppice/planted; mv .coppice moved; mkdir .ssh; touch .ssh/authorized_keys',
    );
    await shell.run('sh spoil.sh');
    expect(world.has('../.ssh/authorized_keys')).toBe(false);
    expect(['../made', '../.coppice/planted', '../moved'].map((path) => world.has(path))).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('of each of several workspaces at once writes only in its own', async () => {
    const { world, open } = await sandboxedWorld();
    const names = ['one', 'two words', "th'ree [3]"];
    for (const name of names) mkdirSync(world.path(`../agents/${name}`), { recursive: true });
    const shells = await Promise.all(
      names.map((name) => open({ folder: world.path(`../agents/${name}`) })),
    );
    // Each waits until it has seen all three at work.
    const together = 'touch here; until [ "$(ls ../*/here | wc -l)" -eq 3 ]; do sleep 0.05; done';
    await Promise.all(
      shells.map((shell, index) =>
        shell.run(`${together}; for d in ../*/; do touch "$d/from-${index}"; done`),
      ),
    );
    expect(names.map((name) => readdirSync(world.path(`../agents/${name}`)))).toEqual(
      names.map((_, index) => [`from-${index}`, 'here']),
    );
  });
});

test.skipIf(process.platform !== 'linux')(
  'where it cannot work, that is said and commands ask',
  async () => {
    const { world, shell } = await sandboxedWorld({
      prepare(world) {
        for (const name of ['bwrap', 'socat']) {
          world.write(`../bin/${name}`, '#!/bin/sh\necho "no namespaces here" >&2; exit 1\n');
          chmodSync(world.path(`../bin/${name}`), 0o755);
        }
        world.environment.PATH = `${world.path('../bin')}:${world.environment.PATH}`;
      },
    });
    const { agent } = shell;
    let status;
    await agent.client.subscribe(
      'protection',
      { sessionId: agent.id },
      (event) => (status = event.sandbox),
    );
    await agent.call('protection/refresh');
    expect(status).toEqual({ state: 'unavailable', problem: expect.stringMatching(/\w/) });
    const running = shell.run('touch made');
    await agent.answer('deny');
    await running;
    expect(world.has('made')).toBe(false);
  },
  60_000,
);
