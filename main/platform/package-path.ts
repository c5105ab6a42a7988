import { fileURLToPath } from 'node:url';

/** A path in the installed package. This file, and each that it is bundled into, lies two folders below the root. */
export function packagePath(relative: string): string {
  const root = '../../';
  return fileURLToPath(new URL(root + relative, import.meta.url));
}
