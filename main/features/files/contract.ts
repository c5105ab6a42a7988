// Paths start at the agent's folder and have forward slashes. The folder itself is `.`.
import * as z from 'zod';
import type { Words } from '../../core/text/phrase';
import { define, id, path } from '../../engine/api/define';

export type LineEnd = '\n' | '\r\n' | '\r';

export interface TextContent {
  kind: 'text';
  /** Without a byte order mark, and with a line feed for each line end. */
  text: string;
  /** Names the bytes, and this reading of them. */
  version: string;
  /** Ends in `-BOM` if the file begins with a byte order mark. */
  encoding: string;
  /** The encoding is a guess, which a save that could garble the file asks to have confirmed. */
  isUnsure: boolean;
  /** The kinds that the file has, the commonest first. */
  lineEnds: LineEnd[];
  isReadOnly: boolean;
}

export type FileContent = {
  /** Where a link leads: from the agent's folder, or absolute if that is outside. */
  leadsTo?: string;
} & (
  | TextContent
  | { kind: 'image'; size: number; mediaType: string; /** In base64. */ data: string }
  | { kind: 'binary' | 'huge'; size: number }
  | { kind: 'missing' | 'other' }
);

/** Offsets are those of `TextContent.text`. */
export interface TextEdit {
  from: number;
  to: number;
  insert: string;
}

export interface FolderEntries {
  folders: string[];
  files: string[];
  /** Those of both lists that are links. */
  links: string[];
  /** How many more there are than are listed. */
  omitted: number;
  /** Why it cannot be read. */
  problem?: Words;
}

export type FileMark =
  'modified' | 'added' | 'deleted' | 'renamed' | 'untracked' | 'conflict' | 'ignored';

export interface FileMatch {
  line: number;
  column: number;
  /** The line, or of a long one the part around the match, which lies from `start` to `end`. */
  text: string;
  start: number;
  end: number;
}

export interface FileSearch {
  files: { path: string; matches: FileMatch[] }[];
  /** There are more matches, or some files could not be searched. */
  isPartial: boolean;
  /** Why there is no result, as for a pattern that is not one. */
  problem?: Words;
}

export interface DeletedFile {
  id: string;
  path: string;
  at: number;
}

const file = { sessionId: id, path };
const encoding = () => z.optional(z.string().max(40));

export const fileCommands = {
  /** `encoding` overrules all but a byte order mark. */
  'files/read': define<FileContent>()('viewer', () => ({ ...file, encoding: encoding() })),
  /**
   * Applies edits, in order and not overlapping, to the file at `version`, or with `null` makes it.
   * Gives the file as it then is, or `null`, having written nothing, if it is at another version.
   */
  'files/save': define<Omit<TextContent, 'text'> | null>()('owner', () => ({
    ...file,
    version: z.nullable(z.string().max(100)),
    edits: z.array(
      z.strictObject({ from: z.int().min(0), to: z.int().min(0), insert: z.string() }),
    ),
    encoding: encoding(),
    /** For a file that has no line end yet. */
    lineEnd: z.optional(z.enum(['\n', '\r\n', '\r'])),
  })),
  /** Neither this nor a rename takes the place of anything. */
  'files/create': define()('owner', () => ({ ...file, kind: z.enum(['file', 'folder']) })),
  'files/rename': define()('owner', { ...file, to: path }),
  'files/delete': define<DeletedFile>()('owner', file),
  /** What can be restored in this folder, the latest first. */
  'files/deleted': define<DeletedFile[]>()('owner', { sessionId: id }),
  'files/restore': define()('owner', { sessionId: id, id }),
  /** The files whose paths are most like the words. */
  'files/find': define<string[]>()('viewer', () => ({ sessionId: id, words: z.string().max(200) })),
  /** The paths that name a file in the session's folder. */
  'files/existing': define<string[]>()('viewer', () => ({
    sessionId: id,
    paths: z.array(path).max(200),
  })),
};

export const fileTopics = {
  'files/folder': define<{ type: 'snapshot' } & FolderEntries>()('viewer', file),
  /** A folder's path ends in a slash, and its mark holds for all that is in it. */
  'files/marks': define<{ type: 'snapshot'; marks: [path: string, mark: FileMark][] }>()('viewer', {
    sessionId: id,
  }),
  /** Differs whenever the file may differ. */
  'files/stamp': define<{ type: 'snapshot'; stamp: string }>()('viewer', file),
  /** Has one event. Leaving it ends the search. */
  'files/search': define<{ type: 'snapshot' } & FileSearch>()('viewer', () => ({
    sessionId: id,
    words: z.string().min(1).max(1000),
    isPattern: z.optional(z.boolean()),
    matchesCase: z.optional(z.boolean()),
    wholeWords: z.optional(z.boolean()),
    /** Globs, with commas between them. One that starts with `!` leaves files out. */
    within: z.optional(z.string().max(1000)),
  })),
};
