// Runs the built main and preload bundles against the stand-in for Electron.
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, vi } from 'vitest';
import { createElectron } from './electron';
import { REPOSITORY } from './world';

export async function launchDesktop(world, options = {}) {
  const { args = [], isFirstInstance = true, isPackaged = false, loginShell } = options;
  const { electron, seen } = createElectron({ isFirstInstance, isPackaged });
  const before = { argv: process.argv, env: process.env };
  process.argv = ['electron', ...(isPackaged ? [] : [REPOSITORY]), ...args];
  process.env = { ...world.environment, TERM: 'xterm' };
  if (loginShell) {
    world.write('../login-shell', loginShell);
    chmodSync(world.path('../login-shell'), 0o755);
    process.env = { ...world.environment, SHELL: world.path('../login-shell') };
  }
  vi.resetModules();
  vi.doMock('electron', () => ({ ...electron, default: electron }));
  await import(join(REPOSITORY, 'out/main/desktop.js'));

  const quit = async () => {
    if (electron.app.emit('will-quit', { preventDefault() {} }))
      await expect.poll(() => seen.exitCode).toBe(0);
  };
  onTestFinished(async () => {
    await quit();
    Object.assign(process, before);
  });
  if (!isFirstInstance) return { seen };

  await expect.poll(() => seen.windows).toHaveLength(1);
  const [window] = seen.windows;
  // A sandboxed preload can require nothing but Electron.
  const require = (name) => ({ electron })[name];
  runInNewContext(readFileSync(window.options.webPreferences.preload, 'utf8'), {
    require,
    exports: {},
  });
  return { electron, seen, window, quit, bridge: seen.exposed.coppiceDesktop };
}
