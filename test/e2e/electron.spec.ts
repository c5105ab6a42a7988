import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { _electron as electron, expect, test } from '@playwright/test';
import { FAILING_PROJECT, FIX, REPOSITORY, World } from '../support/world';
import { Window } from './window';

const { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR } = process.env;

test('the real desktop app fixes a failing test', async () => {
  const downloaded = existsSync(join(REPOSITORY, 'node_modules/electron/path.txt'));
  if (process.env.COPPICE_TEST_ELECTRON !== 'required') {
    test.skip(!downloaded, "Electron's binary has not been downloaded");
    test.skip(process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY, 'There is no display');
  }

  const world = await World.create({ files: FAILING_PROJECT, script: FIX });
  // With TERM set, the app does not ask a login shell for this machine's variables.
  const env = {
    ...world.environment,
    TERM: 'xterm',
    DISPLAY,
    WAYLAND_DISPLAY,
    XAUTHORITY,
    XDG_RUNTIME_DIR,
  };
  const args = [REPOSITORY, world.project, `--user-data-dir=${join(world.root, 'electron')}`];
  const app = await electron.launch({ args, env });
  try {
    const window = new Window(await app.firstWindow(), world);
    expect(await window.page.evaluate(() => typeof require)).toBe('undefined');
    await window.send('Fix the failing test');
    await window.button('Allow').click();
    await expect(window.log).toContainText('Fixed');
    expect(world.read('sum.js')).toContain('a + b');
  } finally {
    await app.close();
    await world.close();
  }
});
