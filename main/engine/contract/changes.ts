import type { Hunk } from '../../core/views';
import type { ChangedFile } from '../../git/changes';
import { define, id, path } from './define';

export type ChangesState =
  | { state: 'ready'; branch: string | null; files: ChangedFile[]; omitted: number; live: boolean }
  | { state: 'no_repository' }
  | { state: 'failed'; problem: string };

export const changeCommands = {
  /** Only for a file in the current list of changes. */
  'changes/diff': define<Hunk[]>()('viewer', { sessionId: id, path }),
};

export const changeTopics = {
  changes: define<{ type: 'snapshot'; changes: ChangesState }>()('viewer', { sessionId: id }),
};
