// The log format, which docs/sessions.md describes. Every later release must read it.
import { parseObject } from '../../core/json';
import type { RunEnd } from '../../core/loop';
import type { Message, Usage } from '../../core/messages';
import type { ToolSpec } from '../../core/models';
import type { Choices, NoticeLevel } from '../../core/session-handle';
import type { Words } from '../../core/text/phrase';
import { decoded } from '../../platform/phrases';
import type { Unconfined } from '../../platform/sandbox/confiner';
import type { Checkpoint, CheckpointStart, Restore } from '../checkpoints/records';
import type { Clearing, Compaction } from './compaction-records';
import { isWellShaped } from './validation';

export const LOG_VERSION = 1;

export interface Header {
  type: 'session';
  version: number;
  id: string;
  /** Milliseconds since 1970, like every time in the log. */
  createdAt: number;
  /** Empty if the header is damaged and the folder could not be made out. */
  cwd: string;
  /** Tells the worktree that `cwd` is in from others that have had its path. */
  worktreeCreatedAt?: number;
  /** The session that this one began as a copy of. */
  forkedFrom?: string;
  /** The session that started this one as a subagent. */
  parent?: string;
  /** The agent behind the session, if it is not Coppice's own. */
  agent?: string;
}

/** Fixes the prompt and the tools of all requests up to the next epoch. */
export interface Epoch {
  type: 'epoch';
  model: string;
  system: string[];
  tools: ToolSpec[];
  /** The part of the prompt that the user added. */
  appended?: string;
  /** The size of the window that the prompt was written for. */
  window?: number;
}

/** Starts a new branch: its parent is the entry that the conversation went back to. */
export interface Rewind {
  type: 'rewind';
  /** The leaf that it left. */
  from: string;
  /** The message that was rewound to. */
  to?: string;
  /** The entry that took the files back with it. */
  restoreId?: string;
  /** It takes back an earlier rewind. */
  returned?: true;
}

/** A subagent that a plugin ran. */
export interface EndedSubagent {
  sessionId: string;
  agent: string;
  description: string;
  status: 'done' | 'failed' | 'stopped';
  problem?: Words;
  startedAt: number;
  steps: number;
  /** Only if it is to be shown. */
  report?: string;
}

/** What a person did to an agent that no message, answer or end of a run tells of. */
export type Action = { author: string } & (
  { action: 'continue' } | { action: 'stop_task' | 'background_task'; task: number }
);

export type EntryBody =
  | CheckpointStart
  | Checkpoint
  | Restore
  | Rewind
  | { type: 'message'; message: Message; author?: string }
  | Epoch
  | Clearing
  | Compaction
  | ({ type: 'choice' } & Choices)
  /** What a side request, such as the judge's, has used. */
  | { type: 'usage'; purpose: string; model: string; usage: Usage }
  /** `task` is what the work is, if the title is cut or says more. */
  | { type: 'title'; title: string; task?: string }
  | { type: 'notice'; level: NoticeLevel; text: Words; subagent?: EndedSubagent }
  | {
      type: 'approval';
      callId: string;
      decision: 'allow' | 'always' | 'deny';
      author: string;
      /** Guests were there, so the conversation shows who answered. */
      witnessed?: true;
    }
  /** To a question of `ask_user`. An empty text leaves the choice to the agent. */
  | { type: 'answer'; callId: string; text: string; author: string }
  | { type: 'state'; key: string; value: unknown }
  | ({ type: 'action' } & Action)
  | { type: 'unconfined'; callId: string; sandbox: Unconfined }
  /** `author` has stopped the run. Without one it was Coppice, or a release that did not note it. */
  | ({ type: 'run_end'; author?: string } & RunEnd);

/** The last entry in the file is the active leaf. Entries of other types are kept and passed over. */
export type Entry = EntryBody & { id: string; parentId: string | null; at: number };

/** Of a damaged line, what can still be read. `intact` tells which it was. */
export function parseHeader(line: string, id: string): { header: Header; intact: boolean } {
  const value = parseObject(line.replace(/^\ufeff/, ''));
  if (
    value?.type === 'session' &&
    typeof value.version === 'number' &&
    typeof value.cwd === 'string'
  ) {
    return { header: value as unknown as Header, intact: true };
  }
  const version = Number(/"version": *(\d+)/.exec(line)?.[1] ?? LOG_VERSION);
  return { header: { type: 'session', version, id, createdAt: 0, cwd: '' }, intact: false };
}

export function parseEntry(line: string): Entry | undefined {
  const value = parseObject(line);
  if (typeof value?.type !== 'string' || typeof value.id !== 'string') return undefined;
  if (value.parentId !== null && typeof value.parentId !== 'string') return undefined;
  const entry = decoded(value) as unknown as Entry;
  return isWellShaped(entry) ? entry : undefined;
}
