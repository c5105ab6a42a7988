import { isAbsolute, join } from 'node:path';
import { SKIP_HUGE_FILES, type Comparison } from '../git/comparison';
import type { FileChange, FileVersion } from './records';
import { GIT_MODES } from './snapshot-notes';
import type { Store } from './store';

/** Compares each file that the changes touched with what it was before the first of them. */
export function sinceChanges(store: Store, changes: FileChange[]): Comparison {
  const base = new Map<string, FileVersion | null>();
  for (const { path, before } of changes)
    if (!base.has(path) && !isAbsolute(path)) base.set(path, before);
  const diff = (options: string[], paths = [...base.keys()]) =>
    store.withScratch(async (scratch) => {
      const variables = { GIT_INDEX_FILE: join(scratch, 'index') };
      const entries = paths.map((path) => {
        const version = base.get(path);
        return version ? `${GIT_MODES[version.kind]} ${version.blob}\t${path}\0` : '';
      });
      const fill = ['-c', 'core.splitIndex=false', 'update-index', '-z', '--index-info'];
      await store.bytes(fill, { variables, input: entries.join('') });
      return (
        await store.bytes([...SKIP_HUGE_FILES, 'diff-files', ...options], { variables })
      ).toString();
    });
  return {
    cwd: store.cwd,
    diff: (options, paths) => (base.size > 0 ? diff(options, paths) : Promise.resolve('')),
    newFiles: () => Promise.resolve([...base.keys()].filter((path) => !base.get(path))),
    blob: (id) => store.get(id),
    checkedOut: (id) => store.get(id),
  };
}
