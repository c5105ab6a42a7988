// One round of bringing a stand-in and the real repository into agreement.
import { join } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../core/text/phrase';
import type { Git } from '../../git/git';
import type { StandIn as Mount } from '../policy';
import type { Folder } from './folder';
import { shortHash, stashEntry, type Notes } from './notes';
import type { Sightings } from './sightings';

/** The file in `Round.scratch` that holds the baseline. */
export const AGREED = 'agreed.json';

const MISHAP = /no space|quota|out of (disk|memory)|too many open|input\/output|unable to create/i;
const strings = z.record(z.string(), z.string());

/** What both sides last agreed on. Whichever differs from it has changed. */
export const baseline = z.object({
  /** A submodule's repository that a command has cloned, and whose real one is still empty. */
  isNew: z.optional(z.boolean()),
  refs: strings.default({}),
  /** Digests by path: of the checkout's files, and of those that all checkouts share. */
  files: strings.default({}),
  shared: strings.default({}),
  shallow: z.optional(z.string()),
  stash: z.array(stashEntry).default([]),
  /** The settings that the stand-in was given, by file. */
  settings: z.record(z.string(), z.array(z.tuple([z.string(), z.string()]))).default({}),
});

export type Baseline = z.infer<typeof baseline>;

/** The same folder of the real repository and of the stand-in. */
export interface Pair {
  real: Folder;
  inside: Folder;
}

export interface Round {
  /** In the real repository, and inert. */
  git: Git;
  /** Holds the objects, branches, config and hooks. */
  common: Pair;
  /** Holds HEAD and the index. In a main checkout it is the same. */
  own: Pair;
  /** For files that no command can see. */
  scratch: string;
  sightings: Sightings;
  base: Baseline;
  /** Objects of which the real repository has all that they lead to. */
  tips: Set<string>;
  notes: Notes;
  /** The sandbox's copies of files that hold a credential. Each copy is named after its content. */
  copies: Mount[];
  changeNotes(change: (notes: Notes) => void): Promise<void>;
  /** While a command may be halfway through something, nothing is deleted or put back. */
  isFinal: boolean;
  /** No command is running, so what is half done will stay so. */
  isIdle: boolean;
  /** Says that a lock of the real repository was in the way, so that another round is needed. */
  defer(what: string): void;
  tell(sentence: string): void;
}

/** Where the stand-in of a git folder has its `Round.scratch`. */
export function scratchOf(gitFolder: string, all: string): string {
  return join(all, shortHash(gitFolder));
}

export function isWorktree({ own, common }: Round): boolean {
  return own !== common;
}

/**
 * For `.catch`: git has looked at what a command made, and found it wanting. A git that was killed
 * or had no room has not, and that must not cost the command's work.
 */
export function ignoreRefusal(error: unknown): undefined {
  const status = (error as { cause?: { code?: unknown } }).cause?.code;
  if (typeof status === 'number' && !MISHAP.test(messageOf(error))) return undefined;
  throw error;
}

/** Without a value it removes. */
export function note(record: Record<string, string>, key: string, value: string | undefined): void {
  if (value === undefined) delete record[key];
  else record[key] = value;
}

/** For a sentence. */
export function listed(names: string[], most = 5): string {
  const rest = names.length > most ? ` and ${names.length - most} more` : '';
  return names.slice(0, most).join(', ') + rest;
}
