import type { JsonObject } from './json';
import type { Message, StopReason, ToolCallBlock, Usage } from './messages';
import { PhrasedError, type Words } from './text/phrase';

export const THINKING_LEVELS = ['off', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type ThinkingLevel = (typeof THINKING_LEVELS)[number];

/** A tool as the model sees it. */
export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema whose type is `object`. */
  parameters: JsonObject;
}

export interface ModelRequest {
  system: string[];
  tools: ToolSpec[];
  messages: Message[];
  /** How many of the messages were made before the prompt or the tools last changed. */
  messagesBeforeEpoch: number;
  /** `undefined` leaves it to the provider. */
  thinking: ThinkingLevel | undefined;
  /** The same for all requests that share a prefix. */
  cacheKey: string;
  /** What a side request is for. */
  purpose?: string;
  /** The provider is to search the web for the answer. Only for a model that `searchesWeb`. */
  searchesWeb?: boolean;
}

/** A page that a provider's search has found. */
export interface WebSource {
  url: string;
  title?: string;
}

/** What a reply is waiting for. */
export interface Wait {
  phase: 'queued' | 'loading' | 'reading' | 'compacting';
  /** In the queue: the requests that come first. */
  ahead?: number;
}

/** A stream that stops without an `end` event was cut. */
export type StreamEvent =
  /** Extends the open block of that type, or opens one. */
  | { type: 'text' | 'thinking'; text: string }
  | { type: 'block_end'; native?: JsonObject; sealed?: boolean }
  /** The model has begun to write a call. */
  | { type: 'call_start'; name: string }
  | ToolCallBlock
  | { type: 'notice'; text: Words }
  /** Holds until the next one, or until the reply goes on. */
  | ({ type: 'waiting' } & Wait)
  | { type: 'end'; stop: StopReason; usage?: Usage; sources?: WebSource[] };

export interface Model {
  /** `provider/model`. */
  name: string;
  api: string;
  contextWindow: number;
  maxOutputTokens: number;
  images: boolean;
  /** Whether it takes PDFs. */
  documents?: boolean;
  /** Its provider has a web search of its own. */
  searchesWeb?: boolean;
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<StreamEvent>;
}

export type ModelFailure =
  /** Worth another try: a rate limit, an overloaded server, a cut stream. */
  | 'transient'
  | 'key'
  | 'unknown_model'
  | 'unreachable'
  | 'context_limit'
  /** The model does not take the thinking level that was asked for. */
  | 'thinking'
  /** The server could not read a call that the model wrote. */
  | 'unparsed_call'
  /** The service's rules forbid it. Never sent again unasked, in any form. */
  | 'policy'
  | 'rejected';

export class ModelError extends PhrasedError {
  constructor(
    readonly failure: ModelFailure,
    words: Words,
    readonly retryAfterMs?: number,
  ) {
    super(words);
  }
}

/** A key that is entered for this provider would take the place of the one that it refused. */
export class KeyRefusal extends ModelError {
  constructor(
    words: Words,
    readonly provider: string,
  ) {
    super('key', words);
  }
}

/** Nothing answers at the provider's address, which may change without the user's doing. */
export class Outage extends ModelError {
  constructor(words: Words) {
    super('unreachable', words);
  }
}

/** The window less a reserve for the reply, in tokens. */
export function contextBudget(model: Pick<Model, 'contextWindow' | 'maxOutputTokens'>): number {
  const { contextWindow, maxOutputTokens } = model;
  const reserve = Math.min(maxOutputTokens, Math.max(2048, Math.floor(contextWindow / 8)));
  return Math.max(contextWindow - reserve, Math.floor(contextWindow / 2));
}
