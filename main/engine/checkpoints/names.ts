import { resolve } from 'node:path';
import { onDisk } from '../../platform/git/paths';

/** What `node:fs` takes for a path of a checkpoint, which may be absolute, and may not be UTF-8. */
export function fileAt(cwd: string, ...parts: string[]): string | Buffer {
  return onDisk(resolve(cwd, ...parts));
}

/** Whether the path is listed, or lies in a listed folder. */
export function isWithin(listed: ReadonlySet<string>, path: string): boolean {
  return (
    listed.has(path) ||
    [...path.matchAll(/\//g)].some(({ index }) => listed.has(path.slice(0, index + 1)))
  );
}
