// A plugin's timer or forgotten promise may throw where nothing catches it, which would end the
// process and every agent in it.
import type { Dispose } from '../../../core/emitter';
import { realOrSame } from '../../../platform/files/entries';

const watched = new Set<{ paths: string[]; report: (error: unknown) => void }>();

function onStray(error: unknown): void {
  const stack = (error instanceof Error && error.stack) || '';
  const culprits = [...watched].filter(({ paths }) => paths.some((path) => stack.includes(path)));
  if (culprits.length > 0) for (const { report } of culprits) report(error);
  // Node's own errors, such as that of a file which is missing, name no caller.
  else console.error('A plugin or Coppice itself threw where nothing catches it:', error);
}

/** Has errors whose stack leads through `path` reported. */
export async function watchForStrays(path: string, report: (error: unknown) => void) {
  const watch = { paths: [path, await realOrSame(path)], report };
  if (watched.size === 0)
    process.on('uncaughtException', onStray).on('unhandledRejection', onStray);
  watched.add(watch);
  const stop: Dispose = () => {
    if (watched.delete(watch) && watched.size === 0)
      process.off('uncaughtException', onStray).off('unhandledRejection', onStray);
  };
  return stop;
}
