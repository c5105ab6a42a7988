import { watch } from 'node:fs';
import type { Dispose } from '../../core/emitter';

const FALLBACK_MS = 1000;

/** Calls `onChange` when a file whose name matches may have changed. Keeps no process alive. */
export function watchFolder(
  folder: string,
  names: Pick<RegExp, 'test'>,
  onChange: () => void,
): Dispose {
  let timer: ReturnType<typeof setInterval> | undefined;
  // The system has run out of watches, or has none for this kind of folder.
  const fallBack = () => void (timer ??= setInterval(onChange, FALLBACK_MS).unref());
  try {
    const watcher = watch(folder, { persistent: false }, (_kind, name) => {
      if (name === null || names.test(name)) onChange();
    }).on('error', fallBack);
    return () => {
      watcher.close();
      clearInterval(timer);
    };
  } catch {
    fallBack();
    return () => clearInterval(timer);
  }
}
