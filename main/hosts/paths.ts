import { fileURLToPath } from 'node:url';

/** A path in the installed package. Every bundled file of `main` lies two folders below its root. */
export function packagePath(relative: string): string {
  const root = '../../';
  return fileURLToPath(new URL(root + relative, import.meta.url));
}
