// The packages of native code that the app needs on a system, as the lock file lists them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './setup.js';

/** Without `arch`, those of both processors that Coppice is built for. */
export function nativePackages(platform, arch) {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  const wanted = arch ? [arch] : ['x64', 'arm64'];
  return Object.entries(packages)
    .filter(([, { dev, os }]) => !dev && os?.includes(platform))
    .filter(([path, { cpu }]) => cpu?.some((each) => wanted.includes(each)) && !/musl$/.test(path))
    .map(([path, { version }]) => ({ name: path.split('node_modules/').at(-1), version }));
}
