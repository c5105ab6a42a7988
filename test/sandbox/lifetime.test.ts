import { describe, expect, test } from 'vitest';
import { createWorld } from '../support/agent';
import { processesWith, sandboxedWorld, sandboxWorks } from '../support/sandbox';
import { calls, says } from '../support/world';

const childrenOf = (pid, text) => processesWith(text).filter(({ parent }) => parent === pid);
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
    const helpers = childrenOf(child.pid, 'sandbox-helper');
    const command = processesWith(`wait.sh ${world.project}`);
    expect([helpers.length, command.length > 0]).toEqual([1, true]);
    const all = [...helpers, ...childrenOf(helpers[0].pid, 'socat'), ...command];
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

  test('a helper that died is replaced, and the command is still confined', async () => {
    const { world, shell, engine } = await sandboxedWorld();
    await shell.run('true');
    const [helper] = childrenOf(process.pid, 'helper-main');
    const relays = childrenOf(helper.pid, 'socat');
    process.kill(helper.pid, 'SIGKILL');
    await shell.run('touch made ../outside');
    expect([world.has('made'), world.has('../outside')]).toEqual([true, false]);
    await engine.close();
    await expect
      .poll(() => [...childrenOf(process.pid, 'helper-main'), ...areAlive(relays)])
      .toEqual([]);
  });

  test('the workspaces of a project take turns with one helper, and other projects do not', async () => {
    const files = { 'inner/a.txt': '', '../other/a.txt': '' };
    const { world, shell, open } = await sandboxedWorld({ files });
    const helpers = () => childrenOf(process.pid, 'helper-main');
    await shell.run('true');
    await (await open({ folder: world.path('inner') })).run('touch made ../outside');
    expect([world.has('inner/made'), world.has('outside')]).toEqual([true, false]);
    expect(helpers()).toHaveLength(1);
    await (await open({ folder: world.path('../other') })).run('true');
    expect(helpers()).toHaveLength(2);
  });

  test('a timeout ends all that the command started', async () => {
    const { world, shell } = await sandboxedWorld();
    world.write('../wait.sh', 'while :; do sleep 0.1; done');
    expect(await shell.run('sh ~/wait.sh "$PWD" & wait', { timeout: 1 })).toMatch(/Stopped after/);
    await expect.poll(() => processesWith(`wait.sh ${world.project}`), slowly).toEqual([]);
  });
});
