import type { JsonObject } from './json';
import type { AssistantMessage, Content, ToolResultMessage } from './messages';
import type { ThinkingLevel } from './models';
import type { ProposedVerdict, Verdict } from './permissions';
import type { SessionHandle } from './session-handle';
import type { Plain, Words } from './text/phrase';
import type { FileAccess, ToolResult } from './tools';
import type { View } from './views';

export type EndCause =
  | 'done'
  | 'aborted'
  | 'error'
  | 'refusal'
  | 'context_limit'
  | 'max_turns'
  /** By a guard. */
  | 'stopped';

interface Call {
  callId: string;
  name: string;
}

/** A piece of a reply as it is shown. The text of a `call` is the name of its tool. */
export interface ReplyPiece {
  kind: 'text' | 'thinking' | 'call';
  text: string;
}

/** Changes what is shown of a reply while it streams, and nothing of the reply itself. */
export interface StreamFilter {
  write(piece: ReplyPiece): ReplyPiece[];
  /** What was still held back. */
  end(): ReplyPiece[];
}

/** What each hook is given, and what a handler may return to change the course of things. */
export interface HookMap {
  session_start: { event: { resumed: boolean }; change: object };
  session_end: { event: object; change: object };
  user_prompt: { event: { content: Content[] }; change: { content?: Content[]; deny?: Words } };
  /** Runs when a prompt is fixed: at the start of a session and on a change of model. */
  system_prompt: { event: { prompt: string }; change: { prompt?: string } };
  /** `stop` ends the run without the request, and gives the reason. */
  before_request: {
    event: { model: string; thinking: ThinkingLevel };
    change: { thinking?: ThinkingLevel; stop?: Words };
  };
  /** Before each attempt at a reply. A new `filter` should write to the given one. */
  stream_start: { event: { filter: StreamFilter }; change: { filter?: StreamFilter } };
  /** Handlers must be synchronous. `stop` cuts the reply short. */
  stream_delta: {
    event: { kind: 'text' | 'thinking'; delta: string; text: string };
    change: { stop?: boolean };
  };
  assistant_message: {
    event: { message: AssistantMessage };
    change: { message?: AssistantMessage };
  };
  /** Before the reply is logged: the place for repairs. `note` is added to the result. */
  tool_call_raw: {
    event: Call & { arguments: string };
    change: { name?: string; arguments?: string; note?: string };
  };
  tool_call: { event: Call & { args: JsonObject }; change: { args?: JsonObject; deny?: Words } };
  permission: {
    event: Call & {
      args: JsonObject;
      verdict: Plain<Verdict>;
      files: FileAccess;
      /** What an approval card would show. Rejects if the call is bound to fail. */
      preview: () => Promise<View | undefined>;
    };
    change: { verdict?: ProposedVerdict };
  };
  /** A call has begun to wait for the user. It does not wait for the handlers. */
  approval_request: { event: Call & { args: JsonObject; reason: string }; change: object };
  tool_result: {
    event: Call & { args: JsonObject | undefined; result: ToolResult; ran: boolean };
    change: { result?: ToolResult };
  };
  /** After each reply and the results of its calls. `stop` ends the run, and gives the reason. */
  turn_end: {
    event: { message: AssistantMessage; results: ToolResultMessage[] };
    change: { stop?: Words };
  };
  agent_end: { event: { cause: EndCause }; change: object };
  /** The request did not fit. `retry` sends it again, at most twice in a row. */
  context_limit: { event: { error: string }; change: { retry?: boolean } };
  /** Before a summary is written. `manual` is by `/compact`. */
  before_compaction: { event: { manual: boolean; focus?: string }; change: { focus?: string } };
  after_compaction: { event: { manual: boolean; summary: string }; change: object };
}

export type HookName = keyof HookMap;

export const HOOK_NAMES = Object.keys({
  session_start: true,
  session_end: true,
  user_prompt: true,
  system_prompt: true,
  before_request: true,
  stream_start: true,
  stream_delta: true,
  assistant_message: true,
  tool_call_raw: true,
  tool_call: true,
  permission: true,
  approval_request: true,
  tool_result: true,
  turn_end: true,
  agent_end: true,
  context_limit: true,
  before_compaction: true,
  after_compaction: true,
} satisfies Record<HookName, true>);

export type HookEvent<Name extends HookName> = HookMap[Name]['event'];
export type HookChange<Name extends HookName> = HookMap[Name]['change'];

export interface HookContext {
  session: SessionHandle;
  /** Aborts when the user stops the run. */
  signal: AbortSignal;
}

export type HookHandler<Name extends HookName> = (
  event: HookEvent<Name>,
  context: HookContext,
) => HookChange<Name> | void | Promise<HookChange<Name> | void>;
