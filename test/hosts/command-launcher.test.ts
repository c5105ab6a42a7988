import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outsideAppImage } from '../../main/hosts/app-image';
import { installCommand, launcherFor } from '../../main/hosts/command-launcher';
import { createWorld } from '../support/agent';

const ECHO =
  'console.log(JSON.stringify([process.env.ELECTRON_RUN_AS_NODE, process.argv.slice(2)]))';
const onPosix = test.skipIf(process.platform === 'win32');

onPosix('the command passes its words on, and replaces only itself', async () => {
  const world = await createWorld({ git: false, files: { "it's $HOME/entry.js": ECHO } });
  const target = { program: process.execPath, entry: world.path("it's $HOME/entry.js") };
  const install = (environment) => installCommand(target, environment, 'linux');
  const { file, missingFromPath } = await install(world.environment);
  expect(missingFromPath).toBe(join(world.root, '.local', 'bin'));
  expect(JSON.parse(execFileSync(file, ['-p', 'a  "b"']))).toEqual(['1', ['-p', 'a  "b"']]);
  expect(await install({ ...world.environment, PATH: missingFromPath })).toEqual({
    file,
    missingFromPath: null,
  });

  world.write('../.local/bin/coppice', 'Mine');
  await expect(install(world.environment)).rejects.toThrow('is there already');
  expect(world.read('../.local/bin/coppice')).toBe('Mine');
});

onPosix("an AppImage's command finds its entry wherever the image is mounted", async () => {
  const files = { 'mount/resources/app.asar/bin/coppice.js': ECHO };
  const world = await createWorld({ git: false, files });
  cpSync(process.execPath, world.path('mount/app'));
  mkdirSync(world.path('images'));
  symlinkSync(world.path('mount/app'), world.path('images/Coppice.AppImage'));
  const target = {
    program: 'gone',
    entry: 'gone',
    appImage: world.path('images/Coppice.AppImage'),
  };
  const { file } = await installCommand(target, world.environment, 'linux');
  expect(JSON.parse(execFileSync(file, ['--version']))).toEqual(['1', ['--version']]);
});

test("an agent's commands do not get the AppImage's libraries", () => {
  const image = { APPIMAGE: '/apps/Coppice.AppImage', APPDIR: '/tmp/.mount_a' };
  const paths = {
    PATH: '/tmp/.mount_a:/tmp/.mount_ab:/bin',
    LD_LIBRARY_PATH: '/tmp/.mount_a/usr/lib',
  };
  expect(outsideAppImage({ ...image, ...paths })).toStrictEqual({
    ...image,
    PATH: '/tmp/.mount_ab:/bin',
  });
});

test("on Windows, a path's percent signs and letters survive", () => {
  const target = { program: 'C:\\100%\\Coppice.exe', entry: 'C:\\Users\\花子\\coppice.js' };
  expect(launcherFor(target, 'win32').split('\r\n').slice(-3)).toEqual([
    'chcp 65001 >nul',
    '"C:\\100%%\\Coppice.exe" "C:\\Users\\花子\\coppice.js" %*',
    '',
  ]);
});
