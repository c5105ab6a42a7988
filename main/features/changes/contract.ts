import * as z from 'zod';
import type { Words } from '../../core/text/phrase';
import type { Hunk } from '../../core/views';
import { define, id, path } from '../../engine/api/define';
import type { ChangedFile } from '../../platform/git/changes';

/**
 * Since the work left its base branch, since the last review, since the latest turn that changed
 * files began, since the session did, or since the last commit.
 */
export const DIFF_SCOPES = ['base', 'review', 'turn', 'session', 'uncommitted'] as const;

export type DiffScope = (typeof DIFF_SCOPES)[number];

export type ChangesState =
  | {
      state: 'ready';
      branch: string | null;
      files: ChangedFile[];
      omitted: number;
      /** The changed files beyond the agent's subfolder, which would land too: some, and a count. */
      outside: { paths: string[]; count: number };
      live: boolean;
    }
  | { state: 'no_repository' }
  | { state: 'failed'; problem: Words };

/** One side of a changed image: `null` where there is no such file, or else why it is not shown. */
export type ImageSide = { mediaType: string; data: string } | 'huge' | 'no_image' | null;

const common = { sessionId: id, scope: z.enum(DIFF_SCOPES) };

export const changeCommands = {
  /** Only for a file in the current list of changes. */
  'changes/diff': define<Hunk[]>()('viewer', { ...common, path }),
  /** All lines of such a file as it is now. Guests get no more of a file than its hunks. */
  'changes/lines': define<string[]>()('owner', { ...common, path }),
  'changes/images': define<Record<'before' | 'after', ImageSide>>()('viewer', { ...common, path }),
  /** Refused if the file is no longer at `version`. A redo takes it back. */
  'changes/revert': define()('owner', () => ({
    ...common,
    path,
    version: z.string().max(500),
    hunk: z.optional(z.int().min(0)),
  })),
};

export const changeTopics = {
  changes: define<{ type: 'snapshot'; changes: ChangesState }>()('viewer', common),
};
