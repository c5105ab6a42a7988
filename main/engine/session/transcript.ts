import type { ReplyPiece } from '../../core/hooks';
import type { JsonObject } from '../../core/json';
import type { RunEnd } from '../../core/loop';
import type { NoticeLevel } from '../../core/session-handle';
import type { Words } from '../../core/text/phrase';
import type { ToolKind } from '../../core/tools';
import type { View } from '../../core/views';
import type { Unconfined } from '../../platform/sandbox/confiner';
import type { Restore } from '../checkpoints/records';
import type { Action } from '../log/entries';

/** Images are fetched apart, with `session/image`, so that a page stays small. */
export interface ImageReference {
  entryId: string;
  index: number;
}

export interface CallOutcome {
  text: string;
  /** Where in `text` the first part of the result ends, if more follows, such as a hook's words. */
  addedAt?: number;
  isError: boolean;
  images: ImageReference[];
  /** For `images/named`, if its text names an image file. */
  imageSource?: string;
  view?: View;
  durationMs?: number;
}

export interface ToolRow {
  kind: 'tool';
  id: string;
  callId: string;
  tool: string;
  toolKind: ToolKind;
  summary: string;
  args: JsonObject;
  /** Only if it has run a command that no sandbox held. */
  sandbox?: Unconfined;
  /** To the question that it asked. */
  answer?: { text: string; author: string };
  /** Absent while the call waits or runs, and after a crash. */
  outcome?: CallOutcome;
}

export interface CompactionRow {
  kind: 'compaction';
  id: string;
  tokensBefore: number;
  tokensAfter: number;
  /** Absent if only tool results were cleared. */
  summary?: string;
  problem?: Words;
}

interface NoticeRow {
  kind: 'notice';
  id: string;
  level: NoticeLevel;
  text: Words;
  /** A plugin's subagent that has ended, which the window draws in place of the text. */
  subagent?: SubagentView;
  report?: string;
}

/** One thing that the conversation shows. Its id is that of its entry, up to any colon. */
export type Row =
  /** `author` is absent for the owner, and `guest:NAME` for a guest. */
  | { kind: 'user'; id: string; text: string; images: ImageReference[]; author?: string }
  /** To an approval, while guests were there. */
  | { kind: 'answer'; id: string; callId: string; allowed: boolean; author: string }
  | { kind: 'text'; id: string; text: string; imageSource?: string }
  | { kind: 'thinking'; id: string; text: string; durationMs?: number }
  | ToolRow
  | CompactionRow
  | NoticeRow
  | { kind: 'restore'; id: string; action: Restore['action']; paths: string[]; count: number }
  | { kind: 'rewind'; id: string; returned: boolean }
  | ({ kind: 'action'; id: string } & Action)
  /** `author` has stopped the run. */
  | ({ kind: 'end'; id: string; author?: string } & RunEnd);

export interface Page {
  rows: Row[];
  /** Gives the page before this one to `session/page`. */
  earlier: string | null;
}

/** A piece of the reply that is streaming. */
export type LiveBlock = ReplyPiece;

export interface SubagentStep {
  id: string;
  tool: string;
  summary: string;
  state: 'running' | 'done' | 'failed';
}

/** A subagent, as its parent's conversation shows it. */
export interface SubagentView {
  /** Gives its transcript to the `session` topic, `session/page` and `session/image`. */
  sessionId: string;
  /** `null` for a plugin's, which is listed while it runs, and then becomes a row. */
  number: number | null;
  agent: string;
  description: string;
  /** The row of the call that started it. */
  rowId: string | null;
  status: 'waiting' | 'running' | 'done' | 'failed' | 'stopped' | 'interrupted';
  problem: Words | null;
  isBackground: boolean;
  mayGoToBackground: boolean;
  /** Of its latest run. */
  startedAt: number;
  endedAt: number | null;
  stepCount: number;
  /** Empty once it has ended. */
  latestSteps: SubagentStep[];
  /** The session in which the work in its worktree is reviewed. */
  copyId: string | null;
  worktree: { name: string; folder: string; branch: string } | null;
}
