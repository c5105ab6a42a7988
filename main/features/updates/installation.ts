import { posix, win32 } from 'node:path';

export type Installation =
  | { kind: 'app' }
  /** By `npm install --global`, under that prefix. */
  | { kind: 'npm'; prefix: string }
  /** A git checkout, or the dependency of another package. */
  | { kind: 'other' };

/** How Coppice came to be in that folder, which decides how it is updated. */
export function installationAt(root: string, platform: NodeJS.Platform): Installation {
  const paths = platform === 'win32' ? win32 : posix;
  const folder = paths.resolve(root);
  if (paths.basename(folder) === 'app.asar') return { kind: 'app' };
  const holder = paths.dirname(folder);
  if (paths.basename(holder) !== 'node_modules') return { kind: 'other' };
  const above = paths.dirname(holder);
  if (platform === 'win32') return { kind: 'npm', prefix: above };
  return paths.basename(above) === 'lib'
    ? { kind: 'npm', prefix: paths.dirname(above) }
    : { kind: 'other' };
}
