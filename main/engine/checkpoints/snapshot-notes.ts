// What a snapshot knows beside its files, which a git tree cannot say.
import type { Attributes } from '../../platform/files/attributes';
import type { FileModes } from './modes';
import type { FileVersion } from './records';

export interface Unkept {
  /** A folder's ends in a slash. */
  path: string;
  /** Differs when the file does. */
  version: string;
  reason: 'denied' | 'credential' | 'size' | 'unreadable';
}

/** Snapshots of 0.1.0 lack what is optional here, and have `uncovered` instead. */
export interface Notes extends FileModes {
  /** What stands before each path in the snapshot's tree. */
  prefix: string;
  /** What was passed over, since a tool rebuilds it. Folders end in a slash. */
  ignored: string[];
  skipped: Unkept[];
  /** The files that are kept outside the tree. */
  large?: { path: string; blob: string; kind: FileVersion['kind'] }[];
  /** The blob of its `FolderListing`. */
  folders?: string;
  attributes?: Record<string, Attributes>;
  /** The `.git` of each repository inside the workspace. */
  repositories?: string[];
  /** The blob of each `.git` that is a file, which no tree may hold. */
  pointers?: Record<string, string>;
  uncovered?: Record<string, string>;
}

export const GIT_MODES = { file: '100644', executable: '100755', link: '120000' } as const;

export function kindOf(gitMode: string): keyof typeof GIT_MODES {
  if (gitMode === GIT_MODES.link) return 'link';
  return gitMode === GIT_MODES.executable ? 'executable' : 'file';
}

export interface Snapshot {
  id: string;
  notes: Notes;
}
