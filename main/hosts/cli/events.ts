// The events of `--output jsonl`. Scripts rely on them, so they stand apart from the engine's own.
import type { Row, SessionEvent, SessionState } from '../../contract';
import type { EndCause } from '../../core/hooks';
import type { JsonObject } from '../../core/json';
import { REPLY_CUT_OFF } from '../../core/loop';
import type { Usage } from '../../core/messages';
import type { Wait } from '../../core/models';
import type { Retry } from '../../core/reply';
import type { NoticeLevel } from '../../core/session-handle';
import { msg, type Words } from '../../core/text/phrase';

export type HeadlessEvent =
  | { type: 'session'; id: string; path: string | null }
  | { type: 'text_delta' | 'thinking_delta'; text: string }
  | { type: 'reply'; text: string; usage?: Usage }
  | { type: 'tool_call'; callId: string; tool: string; args: JsonObject; summary: string }
  | { type: 'tool_result'; callId: string; tool: string; isError: boolean; text: string }
  | ({ type: 'retry' } & Retry)
  | { type: 'compaction'; summarised: boolean; tokensBefore: number; tokensAfter: number }
  | ({ type: 'waiting' } & Wait)
  | { type: 'notice'; level: NoticeLevel; text: Words }
  | {
      type: 'approval_request';
      id: string;
      callId: string;
      tool: string;
      args: JsonObject;
      reason: Words;
      cwd: string;
    }
  | {
      type: 'question_request';
      id: string;
      callId: string;
      question: string;
      options?: string[];
      multiple?: boolean;
    }
  | { type: 'approval_cancelled' | 'question_cancelled'; id: string }
  | { type: 'control_error'; error: Words }
  | { type: 'agent_end'; cause: EndCause; error?: Words };

/** Translates all but approvals, questions and the end of the run. */
export class EventTranslator {
  readonly #warned = new Set<string>();

  translate(event: SessionEvent): HeadlessEvent[] {
    switch (event.type) {
      case 'snapshot':
        return this.#fromState(event.state);
      case 'state':
        return this.#fromState(event.changes);
      case 'rows':
        return event.rows.flatMap(fromRow);
      case 'reply_delta': {
        const { kind, text } = event.block;
        return kind === 'call' ? [] : [{ type: `${kind}_delta`, text }];
      }
      case 'reply_end': {
        const { rows, usage } = event;
        if (rows.length === 0 && !usage) return [];
        const text = rows.flatMap((row) => (row.kind === 'text' ? row.text : [])).join('\n\n');
        return [{ type: 'reply', text, usage }, ...rows.flatMap(fromRow)];
      }
      case 'output':
      case 'unconfined':
      case 'run_end':
        return [];
    }
  }

  #fromState({ warnings = [], retry, waiting }: Partial<SessionState>): HeadlessEvent[] {
    const fresh = warnings.filter((text) => !this.#warned.has(String(text)));
    for (const text of fresh) this.#warned.add(String(text));
    const events = fresh.map((text): HeadlessEvent => ({ type: 'notice', level: 'warning', text }));
    if (waiting) events.push({ type: 'waiting', phase: waiting.phase, ahead: waiting.ahead });
    if (!retry) return events;
    const { attempt, of, delayMs, reason } = retry;
    return [...events, { type: 'retry', attempt, of, delayMs, reason }];
  }
}

function fromRow(row: Row): HeadlessEvent[] {
  if (row.kind === 'notice') return [{ type: 'notice', level: row.level, text: row.text }];
  if (row.kind === 'end' && row.cutOff)
    return [{ type: 'notice', level: 'warning', text: REPLY_CUT_OFF }];
  if (row.kind === 'compaction') {
    const { summary, problem, tokensBefore, tokensAfter } = row;
    const event = { type: row.kind, summarised: summary !== undefined, tokensBefore, tokensAfter };
    const text = msg`The conversation was trimmed, since it could not be summarised: ${problem}`;
    return problem ? [event, { type: 'notice', level: 'warning', text }] : [event];
  }
  if (row.kind !== 'tool') return [];
  const { callId, tool, args, summary, outcome } = row;
  if (!outcome) return [{ type: 'tool_call', callId, tool, args, summary }];
  return [{ type: 'tool_result', callId, tool, isError: outcome.isError, text: outcome.text }];
}
