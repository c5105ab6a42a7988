import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { Launcher } from '../../../main/platform/git/launcher';

const node = (script, more = {}) => ({
  program: process.execPath,
  args: ['-e', script],
  cwd: tmpdir(),
  env: process.env,
  ...more,
});

test('after some starts another process takes over, and nothing else is different', async () => {
  const launcher = new Launcher(1);
  const parent = async () =>
    Number((await launcher.execute(node('console.log(process.ppid)'))).stdout);
  expect(await parent()).toBe(process.pid);
  await expect.poll(parent).not.toBe(process.pid);
  const pid = await parent();

  const input = Buffer.from([0, 255, 10]);
  const echo = node('process.stdin.pipe(process.stdout); process.exitCode = 3', { input });
  expect(await launcher.execute(echo)).toMatchObject({ stdout: input, failure: { code: 3 } });
  const failureOf = async (...args) => (await launcher.execute(...args)).failure;
  const endless = node('setTimeout(() => {}, 30_000)');
  expect(await failureOf({ ...endless, cwd: `${tmpdir()}/gone/too` })).toMatchObject({
    code: 'ENOENT',
  });
  expect(await failureOf({ ...endless, timeout: 1 })).toMatchObject({ killed: true });
  expect(await failureOf(endless, AbortSignal.timeout(1))).toMatchObject({ code: 'ABORT_ERR' });

  const lost = launcher.execute(node(''));
  process.kill(pid, 'SIGKILL');
  await expect(lost).rejects.toThrow('was ended');
  expect(await parent()).toBe(process.pid);
});
