import { FAILING_PROJECT, FIX } from '../support/world';
import { expect, test } from './support/app';

test.skip(process.platform !== 'linux', "Elsewhere the command would find the user's own app");

test("the command runs on the app's own Node, and opens a folder in the app", async ({
  launch,
}) => {
  const app = await launch({ args: [], files: FAILING_PROJECT, script: FIX });
  const { world, window } = app;
  await app.useCommand();
  expect((await world.run(['diagnostics'])).stdout).toMatch(/^Coppice .*, Electron \d+/);
  expect(await world.run(['-p', 'Fix it', '--permission', 'auto'])).toMatchObject({ status: 0 });
  expect(world.results.at(-1)).toBe('1 passed');

  const environment = app.isRoot ? { ELECTRON_DISABLE_SANDBOX: '1' } : {};
  expect(await world.run(['--continue'], { environment })).toMatchObject({ status: 0, stderr: '' });
  await expect(window.log).toContainText('Fixed: sum subtracted.');
});
