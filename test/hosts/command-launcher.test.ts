import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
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

test("on Windows, a path's percent signs and letters survive", () => {
  const target = { program: 'C:\\100%\\Coppice.exe', entry: 'C:\\Users\\花子\\coppice.js' };
  expect(launcherFor(target, 'win32').split('\r\n').slice(-3)).toEqual([
    'chcp 65001 >nul',
    '"C:\\100%%\\Coppice.exe" "C:\\Users\\花子\\coppice.js" %*',
    '',
  ]);
});
