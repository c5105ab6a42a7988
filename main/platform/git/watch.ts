import { watch } from 'node:fs';
import { join } from 'node:path';
import type { Git } from './git';
import type { Repository } from './repository';

const BACKENDS = { linux: 'inotify', darwin: 'fs-events', win32: 'windows' } as const;
/** Made for each look at the files. Taken for a change, it would set off the next look. */
const SCRATCH_INDEX = 'index.coppice-';

export interface FileEvent {
  path: string;
  type: 'create' | 'update' | 'delete';
}

/** Calls back when a file that git does not ignore changes, or the index or HEAD does. */
export async function watchWorkspace(
  git: Git,
  repository: Repository,
  onChange: (events?: FileEvent[]) => void,
): Promise<() => Promise<void>> {
  const [{ subscribe }, ignored] = await Promise.all([
    import('@parcel/watcher'),
    git.fields(['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z']),
  ]);
  const folders = ['.git/', ...ignored].filter((path) => path.endsWith('/'));
  const files = await subscribe(git.cwd, (_error, events) => onChange(events), {
    ignore: folders.map((path) => join(git.cwd, path.slice(0, -1))),
    // Left to choose, the watcher first looks for Watchman, which takes a second on Windows.
    backend: BACKENDS[process.platform as keyof typeof BACKENDS],
  });
  const state = watch(repository.gitFolder, (_event, name) => {
    if (!name?.startsWith(SCRATCH_INDEX)) onChange();
  }).on('error', () => onChange());
  return async () => {
    state.close();
    await files.unsubscribe();
  };
}
