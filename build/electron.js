// The real Electron that the tests use, and the app packed around it.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { changedAt, fail, root, say, tool } from './setup.js';

const PACKED = join(root, '.cache', 'packed');
const PACKED_FROM = ['out', 'bin', 'resources', 'electron-builder.yml', 'package.json'];
const PROGRAMS = {
  linux: 'coppice-desktop',
  darwin: 'Coppice.app/Contents/MacOS/Coppice',
  win32: 'Coppice.exe',
};

/** The one that the npm package has downloaded, else the one that `.ci/get-electron` has fetched. */
export function electronFolder() {
  const places = [join(root, 'node_modules', 'electron', 'dist'), join(root, '.cache', 'electron')];
  return places.find((folder) => existsSync(join(folder, 'version')));
}

/** What electron-builder needs to make a .deb with `deb.js`. It insists on some homepage. */
export function debOptions() {
  const { homepage = 'none' } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return {
    flags: [`-c.extraMetadata.homepage=${homepage}`],
    env: { ...process.env, CUSTOM_FPM_PATH: join(root, 'build', 'deb.js') },
  };
}

/** Packs the app as an installer would hold it, unless that is done. Returns its program. */
export function ensurePackedApp() {
  const electron = electronFolder();
  if (!electron)
    fail('This needs Electron. Run "node node_modules/electron/install.js" to download it.');
  const stamp = join(PACKED, '.packed');
  const inputs = [electron, ...PACKED_FROM.map((input) => join(root, input))];
  if (inputs.some((input) => changedAt(input) >= changedAt(stamp))) {
    const version = readFileSync(join(electron, 'version'), 'utf8').trim().replace(/^v/, '');
    say(`Packing the app, on Electron ${version}…`);
    rmSync(PACKED, { recursive: true, force: true });
    const settings = {
      electronDist: electron,
      electronVersion: version,
      'directories.output': PACKED,
    };
    const flags = Object.entries(settings).map(([name, value]) => `-c.${name}=${value}`);
    const env = { ...process.env, CSC_IDENTITY_AUTO_DISCOVERY: 'false' };
    if (!tool(['electron-builder', '--dir', `--${process.arch}`, ...flags], { env }))
      fail('The app could not be packed.');
    writeFileSync(stamp, '');
  }
  return readdirSync(PACKED)
    .map((name) => join(PACKED, name, PROGRAMS[process.platform]))
    .find((program) => existsSync(program));
}
