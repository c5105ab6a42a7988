// Linux guards a path by mounting over it, and drops the mount if something outside the sandbox
// replaces or removes the file, as `git config` does with `.git/config`.
import { realpath, stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { Dispose } from '../core/emitter';
import { watchFolder } from '../files/watch-folder';

/** Calls `onLost` once, with the first of the paths that is no longer the file which it is now. */
export async function watchGuards(
  paths: readonly string[],
  onLost: (path: string) => void,
): Promise<Dispose> {
  const watches: Dispose[] = [];
  let isOver = false;
  const dispose = () => {
    isOver = true;
    for (const unwatch of watches.splice(0)) unwatch();
  };
  const guard = async (path: string) => {
    const [real, before] = await Promise.all([realpath(path).catch(() => ''), identityOf(path)]);
    if (!real || !before || isOver) return;
    const look = async () => {
      if ((await identityOf(path)) === before || isOver) return;
      dispose();
      onLost(path);
    };
    for (const place of new Set([path, real])) {
      const isIt = { test: (name: string) => name === basename(place) };
      watches.push(watchFolder(dirname(place), isIt, () => void look()));
    }
    await look();
  };
  await Promise.all(paths.map(guard));
  return dispose;
}

/** The number of an inode is soon given out again. */
async function identityOf(path: string): Promise<string | undefined> {
  const info = await stat(path, { bigint: true }).catch(() => undefined);
  return info && `${info.dev} ${info.ino} ${info.birthtimeNs}`;
}
