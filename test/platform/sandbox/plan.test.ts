import { mkdirSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loopbackServer, sandboxedWorld, sandboxWorks } from '../../support/sandbox';

const files = { 'a.txt': 'a\n', 'src/b.txt': 'b\n', '.gitignore': 'ignored\n' };
const choose = ({ agent }, mode) => agent.call('session/choose', { choices: { mode } });

describe.skipIf(!sandboxWorks)('plan mode', () => {
  test.each(['project', 'worktree'])(
    'runs any command in a %s, and changes nothing',
    async (place) => {
      const {
        world,
        open,
        shell: own,
      } = await sandboxedWorld({
        files,
        sandbox: { allowWrite: ['~/extra'] },
        prepare: (made) =>
          ['extra', '.cache/pip'].map((name) =>
            mkdirSync(made.path(`../${name}`), { recursive: true }),
          ),
      });
      const made =
        place === 'worktree' &&
        (await own.agent.client.call('worktree/create', { folder: world.project, name: 'w' }));
      const shell = made ? await open({ folder: made.folder }) : own;
      const state =
        'ls -A . src ~/extra ~/.cache/pip; cat a.txt; git for-each-ref; git status -s; git config -l --local';
      const before = await shell.run(state);
      await choose(shell, 'plan');

      expect(
        await shell.run('node -p "6 * 7" > "$TMPDIR/n" && cat "$TMPDIR/n" && git log --format=%s'),
      ).toBe('42\nSave');
      const attempts = [
        ...['echo x > a.txt', 'rm src/b.txt', 'touch ignored', 'mkdir new', 'chmod +x a.txt'],
        ...['git commit --allow-empty -m x', 'git branch other', 'git config a.b c'],
        ...['touch ~/extra/x', 'touch ~/.cache/pip/x', `touch ${world.project}/x`],
      ];
      const told = await shell.run(attempts.map((line) => `(${line}) && echo CHANGED`).join('; '));
      expect(told).not.toContain('CHANGED');
      expect(told).toContain('read-only in plan mode');
      expect(told).not.toContain('unsandboxed');

      await choose(shell, 'edits');
      expect(await shell.run(state)).toBe(before);
      expect(await shell.run('echo x > a.txt && cat a.txt')).toBe('x');
    },
  );

  test.runIf(process.platform === 'linux')(
    'changes nothing that commands keep in the home, also if that is the project',
    async () => {
      const { world, open, shell } = await sandboxedWorld({ files });
      await shell.run('mkdir ~/.tool && echo kept > ~/.tool/state');
      const attempts = ['echo x > ~/.tool/state', 'touch ~/.zshenv'];
      const line = attempts.map((each) => `(${each}) && echo CHANGED`).join('; ');
      await choose(shell, 'plan');
      const told = await shell.run(`${line}; cat ~/.tool/state`);
      expect(told).not.toContain('CHANGED');
      expect(told).toContain('kept');

      const atHome = await open({ folder: world.root, choices: { mode: 'plan' } });
      expect(await atHome.run('touch new')).toContain('Read-only file system');
    },
  );

  test("keeps to the sandbox and the rules, and away from the user's servers and credentials", async () => {
    const { host, requests } = await loopbackServer();
    const { world, open } = await sandboxedWorld({
      files,
      sandbox: { localPorts: [Number(host.split(':')[1])] },
      settings: { permissions: { allow: ['*'], deny: ['bash(make *)'] } },
      prepare: (made) =>
        made.git('remote', 'add', 'origin', 'https://me:dummy-password-123@git.example/shop'),
    });
    const shell = await open({ choices: { mode: 'plan' } });
    expect(await shell.run('ls', { unsandboxed: true })).toContain(
      'no command outside the sandbox',
    );
    expect(await shell.run('make all')).toContain('denies');
    expect(await shell.run('true', { reach: host })).toContain('Not run');
    await shell.run(`node -e 'fetch("http://${host}")'`);
    expect(requests).toEqual([]);
    const config = await shell.run('rev .git/config');
    expect(config).toContain('elpmaxe.tig');
    expect(config).not.toContain('drowssap');
    expect(readdirSync(world.project)).not.toContain('.coppice');
  });

  test('a command that it has judged stays read-only if the mode changes first', async () => {
    const settings = { permissions: { ask: ['bash(touch *)'] } };
    const { world, open } = await sandboxedWorld({ files, settings });
    const shell = await open({ choices: { mode: 'plan' } });
    const running = shell.run('touch new');
    await shell.agent.approval();
    await choose(shell, 'review');
    await shell.agent.answer('allow');
    await running;
    expect(world.has('new')).toBe(false);
  });
});
