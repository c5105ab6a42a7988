// The log format, which docs/sessions.md describes. Every later release must read it.
import { isObject, parseObject } from '../core/json';
import type { RunEnd } from '../core/loop';
import type { Message } from '../core/messages';
import type { ToolSpec } from '../core/models';
import type { Choices, NoticeLevel } from '../core/session-handle';

export const LOG_VERSION = 1;

export interface Header {
  type: 'session';
  version: number;
  id: string;
  /** Milliseconds since 1970, like every time in the log. */
  createdAt: number;
  cwd: string;
}

/** Fixes the prompt and the tools of all requests up to the next epoch. */
export interface Epoch {
  type: 'epoch';
  model: string;
  system: string[];
  tools: ToolSpec[];
  /** The part of the prompt that the user added. */
  appended?: string;
}

export type EntryBody =
  | { type: 'message'; message: Message; author?: string }
  | Epoch
  | ({ type: 'choice' } & Choices)
  | { type: 'title'; title: string }
  | { type: 'notice'; level: NoticeLevel; text: string }
  | { type: 'approval'; callId: string; decision: 'allow' | 'always' | 'deny'; author: string }
  | { type: 'state'; key: string; value: unknown }
  | ({ type: 'run_end' } & RunEnd);

/** The last entry in the file is the active leaf. Entries of other types are kept and passed over. */
export type Entry = EntryBody & { id: string; parentId: string | null; at: number };

export function parseHeader(line: string): Header | undefined {
  const value = parseObject(line);
  const valid = value?.type === 'session' && typeof value.version === 'number';
  return valid && typeof value.cwd === 'string' ? (value as unknown as Header) : undefined;
}

export function parseEntry(line: string): Entry | undefined {
  const value = parseObject(line);
  if (typeof value?.type !== 'string' || typeof value.id !== 'string') return undefined;
  if (value.parentId !== null && typeof value.parentId !== 'string') return undefined;
  if (value.type === 'message') {
    const content = isObject(value.message) ? value.message.content : undefined;
    if (!Array.isArray(content) || !content.every(isObject)) return undefined;
  }
  return value as unknown as Entry;
}
