import * as z from 'zod';
import { orSay } from '../../core/text/issues';
import { msg, type Words } from '../../core/text/phrase';
import { define, id, path } from '../../engine/api/define';
import type { Snippet } from './query';
import type { Span } from './spans';

export type { Snippet };

export interface SearchHit {
  rowId: string;
  /** `output` is the part of a long result that was saved in a file, and that no row shows. */
  source: 'user' | 'assistant' | 'thinking' | 'tool' | 'output' | 'summary' | 'notice';
  snippet: Snippet;
  /** The words that were found there, as they are spelt there. */
  found: string;
}

export interface FoundSession {
  id: string;
  projectId: string;
  projectName: string;
  title: Snippet;
  cwd: string;
  path: string;
  updatedAt: number;
  archived: boolean;
  /** How many rows hold one of the words. */
  matchingRows: number;
  /** The best of the matching rows. None, if the title alone holds the words. */
  hits: SearchHit[];
}

export type SearchEvent =
  | { type: 'snapshot' }
  /** Newest first. */
  | { type: 'found'; session: FoundSession }
  /** `problems` names the logs that could not be read. */
  | { type: 'end'; hasMore: boolean; problems: Words[] };

export interface FindEvent {
  type: 'snapshot';
  /** The source of a regular expression that, with the flags `iu`, matches what is counted. */
  pattern: string;
  /** In the order of the conversation. */
  rows: { id: string; count: number }[];
  /** Older rows match too. */
  hasMore: boolean;
  problem: Words | null;
}

/** What a deletion takes, and what it leaves. */
export interface Deletion {
  title: string;
  /** Of the log and the saved output. */
  bytes: number;
  /** Why it would be refused. */
  obstacle: Words | null;
  worktree: { name: string; holdsWork: boolean } | null;
}

export interface Pruning {
  /** Whether the settings have a limit at all. */
  hasLimit: boolean;
  deleted: { id: string; title: string }[];
  /** Beyond a limit, but not deleted. */
  kept: { id: string; title: string; reason: Words }[];
}

const session = { sessionId: id };
const words = z.string().max(500, orSay(msg`a search holds at most 500 characters`));
const byte = z.int().min(0);

export const historyCommands = {
  /** The one session whose id starts so: of that project, or given 8 characters, of any. */
  'history/identify': define<{ sessionId: string }>()('owner', { folder: path, prefix: id }),
  /** Has the overview list the session and its project, however old or far away they are. */
  'history/bringUp': define<{ projectId: string }>()('owner', session),
  /** A blank title brings back the one that the first message gave. Returns the title. */
  'history/rename': define<string>()('owner', () => ({
    ...session,
    title: z.string().max(200, orSay(msg`a title holds at most 200 characters`)),
  })),
  /** Asks the session's model. It renames nothing. */
  'history/suggestTitle': define<string>()('owner', session),
  'history/archive': define()('owner', () => ({ ...session, archived: z.boolean() })),
  'history/deletion': define<Deletion>()('owner', session),
  'history/delete': define()('owner', session),
  /** Deletes the project's sessions that are beyond the limits in its settings. */
  'history/prune': define<Pruning>()('owner', () => ({
    folder: path,
    dryRun: z.optional(z.boolean()),
  })),
  /** The document is the head, followed by what `history/exportPart` gives for each part. */
  'history/export': define<{ fileName: string; head: string; parts: Span[] }>()('owner', session),
  'history/exportPart': define<string>()('owner', { ...session, start: byte, end: byte }),
};

export const historyTopics = {
  /** The sessions that hold all the words, in the folder's project or in all. It ends by itself. */
  'history/search': define<SearchEvent>()('owner', () => ({
    words,
    folder: z.optional(path),
    onlyArchived: z.optional(z.boolean()),
    limit: z.int().min(1).max(10_000),
  })),
  /** The rows of a conversation that show the text, also as it grows. */
  'history/find': define<FindEvent>()('owner', { ...session, text: words }),
};
