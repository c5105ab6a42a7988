// What checkpoints put into the session log. Every later release must read it.
import * as z from 'zod';
import type { Words } from '../../core/text/phrase';

export const fileVersion = z.object({
  /** The id of its bytes in the project's checkpoint store. Empty for a folder. */
  blob: z.string(),
  kind: z.enum(['file', 'executable', 'link', 'folder']),
  /** It is among the store's large files, and `blob` is its id there. */
  large: z.optional(z.boolean()),
  /** Its extended attributes, in base64. */
  attributes: z.optional(z.record(z.string(), z.string())),
  /** Its permissions. 0.1.0 noted only tight ones, and with them those of the folders above. */
  mode: z.optional(z.number()),
  folderModes: z.optional(z.record(z.string(), z.number())),
});
export type FileVersion = z.infer<typeof fileVersion>;

export interface FileChange {
  /** From the workspace, with forward slashes and one after a folder. Absolute for a file outside. */
  path: string;
  /** `null` where there was no file. */
  before: FileVersion | null;
  after: FileVersion | null;
  /** It happened during a command, but may be someone else's doing. */
  doubtful?: true;
  /** It happened during a command, to a file that git ignores. */
  ignored?: true;
  /** The `.git` folder that it is part of, which lost history and comes back as a whole. */
  repository?: string;
  /** It is git's index, of which only the entries that differ are taken back. */
  staging?: true;
}

/** Logged before the call runs, so that one that a crash cuts short can still be undone. */
export interface CheckpointStart {
  type: 'checkpoint_start';
  callId: string;
  /** Of the whole workspace. */
  snapshot?: string;
  /** Or of just these files. */
  files?: { path: string; version: FileVersion | null }[];
  /** The commit that the user's repository was at. */
  head?: string;
}

export interface Checkpoint {
  type: 'checkpoint';
  callId: string;
  startedAt: number;
  changes: FileChange[];
  /** The snapshot after the call. */
  endsAt?: string;
  /** Files that changed, but could not be kept. */
  skipped?: string[];
  /** What went or was changed by name, and was not kept because a tool rebuilds it. */
  uncovered?: string[];
  /** Why what the call changed is not known, or only in part. */
  problem?: Words;
  /** The commit that the user's repository moved to. */
  movedTo?: string;
  /** It left git in the middle of a merge, a rebase or the like. */
  leftGitBusy?: true;
  /** The `.git` folders that it made, which undo leaves. */
  madeRepositories?: string[];
}

/** Files that the user had changed back. It is logged once they all are. */
export interface Restore {
  type: 'restore';
  action: 'undo' | 'redo' | 'rewind' | 'revert';
  changes: FileChange[];
  /** The changes of checkpoint entries that it took back. An empty path stands for what one lacked. */
  undid?: { entryId: string; path: string }[];
  /** The changes that the user chose to leave, which hold up no further undo. */
  passed?: { entryId: string; path: string }[];
  /** The restore entry that it took back. */
  redid?: string;
  /** The step of the journal whose end it marks. */
  step?: string;
  startedAt?: number;
}

export function isSame(a: FileVersion | null, b: FileVersion | null): boolean {
  return a?.blob === b?.blob && a?.kind === b?.kind && isSameMode(a, b);
}

/** A mode that was not noted may have been any. */
export function isSameMode(a: FileVersion | null, b: FileVersion | null): boolean {
  return a?.mode === undefined || b?.mode === undefined || a.mode === b.mode;
}

/** Whether it changes no more than permissions. */
export function keepsContent({ before, after }: FileChange): boolean {
  if (!before || !after || before.kind === 'link' || after.kind === 'link') return false;
  return before.blob === after.blob;
}
