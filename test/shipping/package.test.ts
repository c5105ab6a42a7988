// `npm run test:package`. What is in the packed app, and that its own Node can do the main job.
import { dirname, join } from 'node:path';
import { listPackage, statFile } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { describe, expect, test } from 'vitest';
import { expectHeadlessJob, expectServedJob } from './main-job';

const { COPPICE_TEST_SHIPPING, COPPICE_TEST_APP: program = '' } = process.env;

describe.runIf(COPPICE_TEST_SHIPPING && process.platform === 'linux')('the app', () => {
  const archive = join(dirname(program), 'resources', 'app.asar');
  const command = ['env', 'ELECTRON_RUN_AS_NODE=1', program, join(archive, 'bin', 'coppice.js')];

  test('has native code outside the archive, and its icons inside', () => {
    const files = listPackage(archive, { isPack: false }).map((path) => path.slice(1));
    const natives = files.filter((path) => path.endsWith('.node'));
    expect(natives.length).toBeGreaterThanOrEqual(3);
    expect(natives.filter((path) => !statFile(archive, path).unpacked)).toEqual([]);
    expect(files).toEqual(expect.arrayContaining(['resources/tray.png', 'out/main/desktop.cjs']));
  });

  test('has its fuses set', async () => {
    const wire = await getCurrentFuseWire(program);
    const isOn = (name) => String.fromCharCode(wire[FuseV1Options[name]]) === '1';
    const unsafe = ['EnableNodeOptionsEnvironmentVariable', 'EnableNodeCliInspectArguments'];
    expect([...unsafe, 'GrantFileProtocolExtraPrivileges'].filter(isOn)).toEqual([]);
    expect(['RunAsNode', 'OnlyLoadAppFromAsar'].map(isOn)).toEqual([true, true]);
  });

  test('does the main job headless', () => expectHeadlessJob(command));
  test('does the main job served', () => expectServedJob(command));
});
