import { lstat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { onDisk } from '../../platform/git/paths';

/** What `node:fs` takes for a path of a checkpoint, which may be absolute, and may not be UTF-8. */
export function fileAt(cwd: string, ...parts: string[]): string | Buffer {
  return onDisk(resolve(cwd, ...parts));
}

/** `undefined` if the path cannot be looked at, for whatever reason. */
export function infoAt(cwd: string, ...parts: string[]) {
  return lstat(fileAt(cwd, ...parts)).catch(() => undefined);
}

/** Whether the path is listed, or lies in a listed folder. */
export function isWithin(listed: ReadonlySet<string>, path: string): boolean {
  const isListedUpTo = ({ index }: RegExpExecArray) => listed.has(path.slice(0, index + 1));
  return listed.has(path) || [...path.matchAll(/\//g)].some(isListedUpTo);
}
