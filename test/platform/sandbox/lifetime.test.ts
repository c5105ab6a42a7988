import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createWorld } from '../../support/agent';
import { loopbackServer, processesWith, sandboxedWorld, sandboxWorks } from '../../support/sandbox';
import { calls, says } from '../../support/world';

const childrenOf = (pid, text) => processesWith(text).filter(({ parent }) => parent === pid);
const descendantsOf = (pid) =>
  childrenOf(pid, ' ').flatMap((child) => [child, ...descendantsOf(child.pid)]);
const areAlive = (processes) =>
  processesWith(' ').filter(({ pid }) => processes.some((each) => each.pid === pid));
const slowly = { timeout: 30_000 };

describe.skipIf(!sandboxWorks)("the sandbox's processes", { timeout: 60_000 }, () => {
  test('a headless run confines commands by default, and refuses a new domain', async () => {
    const world = await createWorld({
      settings: { sandbox: {} },
      script: [
        calls('bash', { command: 'touch made ../outside; curl -sS http://new.test/' }),
        says('Done'),
      ],
    });
    expect((await world.run(['-p', 'Go'])).status).toBe(0);
    expect([world.has('made'), world.has('../outside')]).toEqual([true, false]);
    expect(world.results[0]).toMatch(/blocked connections to new\.test/);
  });

  test('end when Coppice is killed', async () => {
    const world = await createWorld({
      settings: { sandbox: {} },
      script: [calls('bash', { command: 'sh ~/wait.sh "$PWD"' })],
    });
    world.write('../wait.sh', 'touch started; while :; do sleep 0.1; done');
    const { child, stop } = world.start(['-p', 'Go']);
    child.stdin.end();
    await expect.poll(() => world.has('started'), slowly).toBe(true);
    const command = processesWith(`wait.sh ${world.project}`);
    expect(command).not.toEqual([]);
    const all = [...descendantsOf(child.pid), ...command];
    await stop('SIGKILL');
    await expect.poll(() => areAlive(all), slowly).toEqual([]);
  });

  test('none is started by a run without a command', async () => {
    const world = await createWorld({
      settings: { sandbox: {} },
      script: [calls('glob', { pattern: '*' }), says('Done')],
    });
    await world.run(['-p', 'Go']);
    expect([world.results.length, world.has('../.coppice/sandbox')]).toEqual([1, false]);
  });

  test.skipIf(process.platform !== 'linux')(
    'a sandbox that died is replaced, and ends with the engine',
    async () => {
      const { world, shell, engine } = await sandboxedWorld();
      const { host } = await loopbackServer();
      world.configure({ sandbox: { allowedDomains: [host] } });
      const fetching = `touch ../outside; curl -sS --noproxy '' http://${host}/`;
      await shell.run('true');
      process.kill(childrenOf(process.pid, '--as-pid-1')[0].pid, 'SIGKILL');
      await expect.poll(() => childrenOf(process.pid, 'socat')).toEqual([]);
      expect(await shell.run(fetching)).toContain('served');
      process.kill(-childrenOf(process.pid, 'socat')[0].pid, 'SIGKILL');
      await expect.poll(() => childrenOf(process.pid, 'socat')).toEqual([]);
      expect(await shell.run(`${fetching} # again`)).toContain('served');
      expect(world.has('../outside')).toBe(false);
      await engine.close();
      await expect
        .poll(() => childrenOf(process.pid, 'bwrap').concat(childrenOf(process.pid, 'socat')))
        .toEqual([]);
    },
  );

  test.skipIf(process.platform !== 'linux')(
    'what a command leaves behind ends with it, however it hides',
    async () => {
      const { world, shell } = await sandboxedWorld();
      world.write('../wait.sh', 'touch started; while :; do sleep 0.1; done');
      world.write(
        'hide.sh',
        'setsid env -i /bin/sh ~/wait.sh "$PWD" &\nuntil [ -e started ]; do sleep 0.05; done',
      );
      await shell.run('sh hide.sh');
      expect([world.has('started'), processesWith(`wait.sh ${world.project}`)]).toEqual([true, []]);
    },
  );

  test.skipIf(process.platform !== 'linux')(
    'commands use one view until its mounts change, and leave each other nothing in it',
    async () => {
      const { world, shell } = await sandboxedWorld({ files: { '.envrc': 'old' } });
      const look = (step) => shell.run(`echo "$PPID $LEFT$PWD"; cd /; export LEFT=1 # ${step}`);
      await look(0);
      const first = await look(1);
      expect([await look(2), first.split(' ')[1]]).toEqual([first, world.project]);

      world.git('rm', '-q', '.envrc');
      world.write('.envrc', 'new');
      world.write('spoil.sh', 'echo x >> .envrc');
      await shell.run('sh spoil.sh');
      expect(world.read('.envrc')).toBe('new');

      expect(await shell.run('echo before; kill -9 $PPID; sleep 30')).toMatch(
        /^before\n\[Ended by SIGKILL/,
      );
      expect(await shell.run('echo a > /dev/stderr; printf "b\\n"; exit 4')).toBe(
        'a\nb\n[Exit status 4.]',
      );
    },
  );

  test.skipIf(process.platform !== 'linux')(
    "a command gets all of its own output and none of another's",
    async () => {
      const { world, shell } = await sandboxedWorld();
      world.write('die.cjs', 'console.log(1); process.kill(process.pid, 9)');
      await shell.run(`'${process.execPath}' die.cjs`);
      expect(await shell.run('seq 300000 && echo whole')).toMatch(/300000\nwhole/);
      const late = await shell.run('exec > >(tee "$TMPDIR/log"); echo first');
      expect([late, await shell.run('echo second')]).toEqual([
        expect.stringMatching(/^(first|\(succeeded, with no output\))$/),
        'second',
      ]);
      expect(await shell.run('pgrep -fc "$PWD"')).toMatch(/^0/);
    },
  );

  test('the sandbox outlasts a cleaner of temporary folders', async () => {
    const { host } = await loopbackServer();
    const { shell } = await sandboxedWorld({ sandbox: { allowedDomains: [host] } });
    rmSync(dirname(await shell.run('echo "$TMPDIR"')), { recursive: true });
    expect(await shell.run(`curl -sS --noproxy '' http://${host}/`)).toBe('served');
  });

  test('a command that is stopped may tidy up first', async () => {
    const { world, shell } = await sandboxedWorld();
    world.write('wait.sh', 'trap ": > tidied; exit" TERM; while :; do sleep 0.05; done');
    await shell.run('sh wait.sh', { timeout: 2 });
    expect(world.has('tidied')).toBe(true);
  });

  test('a timeout ends all that the command started', async () => {
    const { world, shell } = await sandboxedWorld();
    world.write('../wait.sh', 'while :; do sleep 0.1; done');
    expect(await shell.run('sh ~/wait.sh "$PWD" & wait', { timeout: 1 })).toMatch(/Stopped after/);
    await expect.poll(() => processesWith(`wait.sh ${world.project}`), slowly).toEqual([]);
  });
});
