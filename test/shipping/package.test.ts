// `npm run test:package`. Packs the real archive around a stand-in for Electron's binary.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { extractAll, listPackage, statFile } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { REPOSITORY } from '../support/world';
import { expectHeadlessJob, expectServedJob } from './main-job';

/** The mark by which the fuses are found, their format's version, and nine that are on. */
const FUSES = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x09111111111';

describe.runIf(process.env.COPPICE_TEST_SHIPPING && process.platform === 'linux')('the app', () => {
  let folder, app, archive, command;

  beforeAll(() => {
    folder = fs.mkdtempSync(join(tmpdir(), 'coppice-package-'));
    const electron = join(folder, 'electron');
    fs.mkdirSync(join(electron, 'resources'), { recursive: true });
    fs.writeFileSync(join(electron, 'electron'), FUSES, { mode: 0o755 });
    const flags = [`-c.electronDist=${electron}`, `-c.directories.output=${join(folder, 'dist')}`];
    const builder = join(REPOSITORY, 'node_modules/electron-builder/cli.js');
    execFileSync(process.execPath, [builder, '--linux', '--dir', `--${process.arch}`, ...flags], {
      cwd: REPOSITORY,
    });
    const made = fs.readdirSync(join(folder, 'dist')).find((name) => name.endsWith('unpacked'));
    app = join(folder, 'dist', made);
    archive = join(app, 'resources', 'app.asar');

    // Node cannot read the archive, so it becomes a folder. As in Electron, nothing in it can be run.
    const copy = join(folder, 'resources');
    extractAll(archive, join(copy, 'app.asar'));
    for (const file of files()) fs.chmodSync(join(copy, 'app.asar', file), 0o644);
    fs.cpSync(`${archive}.unpacked`, join(copy, 'app.asar.unpacked'), { recursive: true });
    command = [process.execPath, join(copy, 'app.asar/bin/coppice.js')];
  }, 600_000);

  afterAll(() => fs.rmSync(folder, { recursive: true, force: true }));

  const files = () =>
    listPackage(archive, { isPack: false })
      .map((path) => path.slice(1))
      .filter((path) => !('files' in statFile(archive, path)));

  test('has native code outside the archive, and its icons inside', () => {
    const natives = files().filter((path) => path.endsWith('.node'));
    expect(natives.length).toBeGreaterThanOrEqual(3);
    expect(natives.filter((path) => !statFile(archive, path).unpacked)).toEqual([]);
    expect(files()).toEqual(expect.arrayContaining(['resources/tray.png', 'out/main/desktop.js']));
  });

  test('has its fuses set', async () => {
    const wire = await getCurrentFuseWire(join(app, 'coppice-desktop'));
    const isOn = (name) => String.fromCharCode(wire[FuseV1Options[name]]) === '1';
    const unsafe = ['EnableNodeOptionsEnvironmentVariable', 'EnableNodeCliInspectArguments'];
    expect([...unsafe, 'GrantFileProtocolExtraPrivileges'].filter(isOn)).toEqual([]);
    expect(['RunAsNode', 'OnlyLoadAppFromAsar'].map(isOn)).toEqual([true, true]);
  });

  test('does the main job headless', () => expectHeadlessJob(command));
  test('does the main job served', () => expectServedJob(command));
});
