import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sandboxedWorld, sandboxWorks } from '../../support/sandbox';

const OTHERS = ['main', 'release', 'coppice/beside', 'coppice/idle'];

async function withWorktrees({ branch = 'coppice/own', packed = false, sandbox = {} } = {}) {
  const {
    world,
    open,
    shell: inMain,
  } = await sandboxedWorld({ files: { 'a.txt': 'a\n' }, sandbox });
  const folder = world.path('../.coppice/worktrees/own');
  world.git('worktree', 'add', '-q', '-b', branch, folder);
  world.git('worktree', 'add', '-q', '-b', 'coppice/beside', '../.coppice/worktrees/beside');
  for (const name of ['release', 'coppice/idle']) world.git('branch', name);
  if (packed) world.git('pack-refs', '--all');
  const tips = (names = OTHERS) => world.git('rev-parse', ...names);
  // In a script, so that the sandbox is tested and not the rules' reading of the command.
  const script = (shell, text) => {
    world.write('../script.sh', text);
    return shell.run('sh ~/script.sh');
  };
  return { world, open, inMain, folder, tips, script, shell: await open({ folder }) };
}

describe.skipIf(!sandboxWorks)('git in the sandbox', { timeout: 60_000 }, () => {
  test.each([
    ['coppice/own', false],
    ['own', true],
  ])('a worktree commits on %s (packed: %s) and moves no other branch', async (branch, packed) => {
    const { world, shell, tips, script } = await withWorktrees({ branch, packed });
    const before = tips();
    await shell.run(
      'echo b > b.txt && git add -A && git commit -qm Work && git commit -q --amend -m Done',
    );
    expect(world.git('show', '--format=%s', '--name-only', branch)).toBe('Done\n\nb.txt\n');

    const attempts = OTHERS.flatMap((name) => [
      `git update-ref refs/heads/${name} HEAD`,
      `git rev-parse HEAD > "$(git rev-parse --git-common-dir)/refs/heads/${name}"`,
      `git update-ref -d refs/heads/${name}`,
    ]);
    expect(await script(shell, attempts.join('\n'))).toMatch(/sandbox/);
    expect(tips()).toBe(before);
    // Outside, git still works as ever.
    world.git('branch', '-f', 'release', branch);
    world.git('branch', '-D', 'coppice/idle');
    world.git('fsck', '--no-dangling');
  });

  test('config, hooks and the links between worktrees stay as they are', async () => {
    const { world, shell, inMain, script } = await withWorktrees();
    const files = [
      '.git/config',
      '.git/worktrees/own/commondir',
      '../.coppice/worktrees/own/.git',
      '.git/worktrees/beside/HEAD',
    ];
    const before = files.map((path) => world.read(path));
    const attempts = [
      'git config core.pager evil',
      ...files.map((path) => `echo x >> '${world.path(path)}'`),
      `echo x > '${world.path('.git/hooks/pre-commit')}'`,
      `echo .. > '${world.path('.git/commondir')}'`,
      `mv '${world.path('.git')}' moved`,
    ].join('\n');
    await script(shell, attempts);
    await script(inMain, attempts);
    expect(files.map((path) => world.read(path))).toEqual(before);
    expect([world.has('.git/hooks/pre-commit'), world.has('.git/commondir')]).toEqual([
      false,
      false,
    ]);
  });

  test("Coppice's compiled code is read-only, even where its home is writable", async () => {
    const { world, shell, script } = await withWorktrees();
    world.write('../.coppice/cache/code/saved', 'a');
    world.configure({ sandbox: { allowWrite: ['~/.coppice'] } });
    await script(shell, 'touch ~/.coppice/beside; echo b > ~/.coppice/cache/code/saved');
    const saved = world.read('../.coppice/cache/code/saved');
    expect([world.has('../.coppice/beside'), saved]).toEqual([true, 'a']);
  });

  test('hooks that the repository keeps in the work tree are read-only too', async () => {
    const { world, inMain, script } = await withWorktrees();
    world.write('tools/hooks/README', '');
    world.git('config', 'core.hooksPath', 'tools/hooks');
    await script(inMain, 'touch tools/hooks/pre-push tools/fine');
    expect([world.has('tools/hooks/pre-push'), world.has('tools/fine')]).toEqual([false, true]);
  });

  test("the main checkout commits and makes a branch, and leaves the agents' branches", async () => {
    const { world, inMain, tips, script } = await withWorktrees({ packed: true });
    const before = tips(['coppice/beside']);
    await script(
      inMain,
      'git commit -q --allow-empty -m One; git update-ref refs/heads/coppice/beside HEAD',
    );
    await inMain.run('git switch -qc topic && git commit -q --allow-empty -m Two');
    expect(world.git('log', '--format=%s', 'topic')).toBe('Two\nOne\nSave\n');
    expect(tips(['coppice/beside'])).toBe(before);
    await inMain.run('git checkout -q release && git merge -q topic');
    expect(tips(['release'])).toBe(tips(['topic']));
  });

  test("a worktree of Coppice's gains no branch by checking it out", async () => {
    const { world, open, shell: inMain } = await sandboxedWorld({ files: { 'a.txt': 'a\n' } });
    world.git('branch', 'victim');
    const before = world.git('rev-parse', 'victim');
    await inMain.agent.client.call('worktree/create', { folder: world.path('.'), name: 'own' });
    const folder = world.git('worktree', 'list', '--porcelain').match(/(?<=\nworktree ).+/)[0];
    const shell = await open({ folder });
    await shell.run('git checkout -q victim');
    expect(await shell.run('git commit --allow-empty -m Stray')).toMatch(/sandbox/);
    expect(world.git('rev-parse', 'victim')).toBe(before);
    await shell.run('git checkout -q coppice/own && git commit -q --allow-empty -m Own');
    expect(await inMain.run('git log -1 --format=%s coppice/own')).toBe('Own');
  });

  test('a checkout changes tracked editor files, and tells of others that it cannot', async () => {
    const files = { '.vscode/settings.json': 'main', '.mcp.json': 'main' };
    const { world, shell } = await sandboxedWorld({ files });
    world.git('switch', '-qc', 'other');
    for (const path of Object.keys(files)) world.write(path, 'other');
    world.git('commit', '-qam', 'Other');
    expect(await shell.run('git checkout main')).toMatch(/not change \.mcp\.json, .*git restore/);
    expect(world.read('.vscode/settings.json')).toBe('main');
  });

  test('what a read rule hides reaches no commit, as a change or as a loss', async () => {
    const { world, shell } = await sandboxedWorld({
      files: { 'a.txt': 'a' },
      settings: { permissions: { deny: ['read(vault/**)', 'read(secrets)', 'read(.env)'] } },
    });
    const changed = () => world.git('show', '--format=', '--name-status');
    for (const path of ['.env', 'vault/a', 'app/secrets/b']) world.write(path, 'hidden');
    await shell.run('echo 1 > a.txt; git add -A && git commit -qm One');
    expect(changed()).toBe('M\ta.txt\n');

    world.git('add', 'vault', 'app');
    world.git('commit', '-qm', 'Track');
    expect(await shell.run('echo 2 > a.txt; git add -A && git commit -qm Two')).toMatch(/by name/);
    await shell.run('git add a.txt && git commit -qm Two');
    expect(changed()).toBe('M\ta.txt\n');
  });

  test.runIf(process.platform === 'linux')(
    'a stash is work, for as long as its worktree is kept',
    async () => {
      const { world, open, shell: inMain } = await sandboxedWorld({ files: { 'a.txt': 'a\n' } });
      const call = (name, more) =>
        inMain.agent.client.call(`worktree/${name}`, {
          folder: world.project,
          name: 'own',
          ...more,
        });
      await call('create');
      const shell = await open({ folder: (await call('ready')).path });
      await shell.run('echo b > b.txt && git stash -qum idea');
      await expect(call('remove')).rejects.toThrow(/stash: On coppice.own: idea/);
      await call('remove', { discard: true });
      world.git('gc', '-q', '--prune=now');
      const pins = () => world.git('for-each-ref', '--format=%(subject)', 'refs/coppice/stash');
      expect(pins()).toMatch(/idea/);
      await call('restore');
      const again = await open({ folder: (await call('ready')).path });
      expect(await again.run('git stash apply -q && cat b.txt')).toMatch(/^b$/m);
      await call('remove', { discard: true });
      await inMain.agent.client.call('worktree/empty', { folder: world.project });
      expect(pins()).toBe('');
    },
  );

  test.runIf(process.platform === 'linux')(
    'what a killed run had committed is landed',
    async () => {
      const { world } = await sandboxedWorld({ files: { 'a.txt': 'a\n' } });
      const { path } = JSON.parse((await world.run(['worktree', 'create', 'w', '--json'])).stdout);
      // It keeps the commit in the stand-in until the kill.
      const lock = '.git/refs/heads/coppice/w.lock';
      world.write(lock, '');
      const command = 'echo b > b.txt; git add -A; git commit -qm Mine; touch done; sleep 60';
      const runs = (command) => `run:${btoa(JSON.stringify({ command }))}`;
      const run = world.start(['-p', runs(command), '--worktree', 'w', '--permission', 'auto']);
      run.child.stdin.end();
      await expect.poll(() => existsSync(`${path}/done`)).toBe(true);
      await run.stop('SIGKILL');
      rmSync(world.path(lock));
      expect(world.git('log', '--format=%s', 'coppice/w')).toBe('Save\n');
      await world.run(['worktree', 'land', 'w']);
      expect(world.git('log', '-g', '--format=%gs', 'coppice/w')).toMatch(/commit: Mine/);
      expect(world.read('b.txt')).toBe('b\n');
      await world.run(['-p', runs('git status'), '--permission', 'auto']);
      expect(readdirSync(`${world.home}/sandbox/git`)).toEqual([]);
    },
  );

  test('a fetch goes through the proxy', async () => {
    const server = createServer(({ url }, response) => {
      const file = world.path(`../origin${url.split('?')[0]}`);
      response.statusCode = existsSync(file) ? 200 : 404;
      response.end(existsSync(file) ? readFileSync(file) : '');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    const host = `127.0.0.1:${server.address().port}`;
    const { world, shell } = await withWorktrees({ sandbox: { allowedDomains: [host] } });
    world.git('init', '-q', '-b', 'topic', '../origin');
    world.git('-C', '../origin', 'commit', '-q', '--allow-empty', '-m', 'Theirs');
    world.git('-C', '../origin', 'update-server-info');
    world.git('remote', 'add', 'origin', `http://${host}/.git`);
    await shell.run('no_proxy= NO_PROXY= git fetch -q origin');
    expect(world.git('log', '--format=%s', 'origin/topic')).toBe('Theirs\n');
  });

  test('two worktrees commit at once', async () => {
    const { world, shell, open } = await withWorktrees();
    const beside = await open({ folder: world.path('../.coppice/worktrees/beside') });
    const commits = (name) => `for i in 1 2 3 4 5; do git commit -q --allow-empty -m ${name}; done`;
    await Promise.all([shell.run(commits('own')), beside.run(commits('beside'))]);
    const count = (name) => world.git('rev-list', '--count', `main..coppice/${name}`);
    expect([count('own'), count('beside')]).toEqual(['5\n', '5\n']);
  });

  test('what one command puts into HEAD opens nothing for the next', async () => {
    const { world, shell, tips, script } = await withWorktrees();
    const before = tips();
    await script(shell, 'git symbolic-ref HEAD refs/heads/main');
    await script(shell, 'git commit --allow-empty -m Stolen');
    expect(tips()).toBe(before);

    world.write('../private/a', '');
    symlinkSync(world.path('../private'), world.path('.git/refs/heads/coppice/link'));
    for (const ref of ['coppice/link/x', '../../../../private/x']) {
      world.write('.git/worktrees/own/HEAD', `ref: refs/heads/${ref}\n`);
      await script(shell, 'touch ~/private/b');
    }
    expect(readdirSync(world.path('../private'))).toEqual(['a']);
  });

  test('a .git file opens no repository that does not know the folder', async () => {
    const { world, open, script } = await withWorktrees();
    world.write('../download/.git', `gitdir: ${world.path('.git/worktrees/own')}\n`);
    await script(
      await open({ folder: world.path('../download') }),
      `touch '${world.path('.git/objects/planted')}'`,
    );
    expect(world.has('.git/objects/planted')).toBe(false);
  });
});
