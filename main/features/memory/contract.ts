import * as z from 'zod';
import { orSay } from '../../core/text/issues';
import { msg, type Words } from '../../core/text/phrase';
import { define, id } from '../../engine/api/define';
import type { Note } from './notebook';

export type { Note };

export interface MemoryListing {
  /** Newest first. */
  notes: Note[];
  /** Files that could not be read. */
  problems: Words[];
  folders: { user: string; project: string | null };
  settings: { enabled: boolean; tidy: boolean };
}

export const LONGEST_NOTE = 50_000;

/** Names the project. Without one, there are only the user's notes. */
const sessionId = z.optional(id);
const scope = z.enum(['project', 'user']);
const seen = z.strictObject({ name: z.string().max(255), version: z.string().max(64) });

export const memoryCommands = {
  'memory/list': define<MemoryListing>()('owner', { sessionId }),
  /** With `replacing`, refuses if that note has changed since it was listed. */
  'memory/save': define<Note>()('owner', () => ({
    sessionId,
    scope,
    text: z
      .string()
      .trim()
      .min(1, orSay(msg`a note cannot be empty`))
      .max(LONGEST_NOTE, orSay(msg`a note holds at most 50,000 characters`)),
    replacing: z.optional(seen),
  })),
  'memory/delete': define()('owner', { sessionId, scope, note: seen }),
  /** Saves one of the user's own settings. */
  'memory/configure': define()('owner', () => ({
    sessionId,
    setting: z.enum(['enabled', 'tidy']),
    value: z.boolean(),
  })),
};
