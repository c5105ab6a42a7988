// electron-builder packs what is installed, and npm installs native code for one processor only.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Arch } from 'electron-builder';
import { nativePackages } from './natives.js';

export default function afterPack({ appOutDir, arch, electronPlatformName, packager }) {
  const unpacked = join(packager.getResourcesDir(appOutDir), 'app.asar.unpacked', 'node_modules');
  const missing = nativePackages(electronPlatformName, Arch[arch])
    .map(({ name }) => name)
    .filter((name) => !existsSync(join(unpacked, name)));
  if (missing.length > 0)
    throw new Error(`The app would lack ${missing.join(', ')}. Build it with "npm run package".`);
}
