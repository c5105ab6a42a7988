import { createRequire } from 'node:module';
import { join } from 'node:path';
import { unpackedPath } from '../processes/platform';

/** A file of sandbox-runtime's package, where other programs can open it. */
export function runtimeFile(...names: string[]): string {
  const main = createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime');
  const path = join(main, '..', '..', ...names);
  return names[0] === 'vendor' ? unpackedPath(path) : path;
}
