import type { HookRunner } from './hook-runner';
import type { HookContext, ReplyPiece } from './hooks';
import {
  madeUpId,
  type AssistantMessage,
  type ReplyBlock,
  type StopReason,
  type TextBlock,
  type ThinkingBlock,
  type Usage,
} from './messages';
import { ModelError, type Model, type ModelRequest, type StreamEvent, type Wait } from './models';
import { msg, type Words } from './text/phrase';
import { pause } from './timing';

export interface Retry {
  attempt: number;
  of: number;
  delayMs: number;
  reason: Words;
}

export interface ReplyObserver {
  /** A request is being sent. Whatever an earlier attempt streamed is void. */
  attempt(): void;
  delta(kind: ReplyPiece['kind'], text: string): void;
  retry(retry: Retry): void;
  wait(wait: Wait | undefined): void;
}

export interface ReplyOptions {
  model: Model;
  maxRetries: number;
  hooks: HookRunner;
  context: HookContext;
  observer: ReplyObserver;
}

const FIRST_DELAY_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
// A longer wait means that a quota is used up, and the user would rather be told.
const LONGEST_RETRY_AFTER_MS = 10 * 60_000;

/** Streams one reply, trying again after passing failures. A stop returns what had been said. */
export async function requestReply(
  request: ModelRequest,
  options: ReplyOptions,
): Promise<AssistantMessage> {
  const { maxRetries, observer, context } = options;
  for (let attempt = 1; ; attempt++) {
    try {
      observer.attempt();
      return await streamOnce(request, options);
    } catch (error) {
      if (!(error instanceof ModelError) || error.failure !== 'transient') throw error;
      const delayMs = error.retryAfterMs ?? backoff(attempt);
      if (attempt > maxRetries || delayMs > LONGEST_RETRY_AFTER_MS) {
        throw new ModelError(
          'transient',
          msg`${error.words} Try again later, or change the model.`,
        );
      }
      observer.retry({ attempt, of: maxRetries, delayMs, reason: error.words });
      await pause(delayMs, context.signal);
      context.signal.throwIfAborted();
    }
  }
}

function backoff(attempt: number): number {
  // Jitter keeps agents that hit a limit together from coming back together.
  const jitter = 0.75 + Math.random() / 2;
  return Math.round(Math.min(FIRST_DELAY_MS * 2 ** (attempt - 1), LONGEST_BACKOFF_MS) * jitter);
}

async function streamOnce(
  request: ModelRequest,
  { model, hooks, context, observer }: ReplyOptions,
): Promise<AssistantMessage> {
  const draft = new ReplyDraft(model);
  const filter = await hooks.streamFilter(context);
  const show = (pieces: ReplyPiece[]) => {
    for (const { kind, text } of pieces) {
      if (kind === 'thinking') draft.markThinking();
      observer.delta(kind, text);
    }
  };
  try {
    for await (const event of model.stream(request, context.signal)) {
      if (context.signal.aborted) break;
      observer.wait(event.type === 'waiting' ? event : undefined);
      if (event.type === 'waiting') continue;
      if (event.type === 'end') draft.end(event.stop, event.usage);
      else if (event.type === 'notice') context.session.notify(event.text);
      else if (event.type === 'call_start') show(filter.write({ kind: 'call', text: event.name }));
      else if (event.type === 'tool_call') draft.addCall(event);
      else if (event.type === 'block_end') draft.closeBlock(event);
      else {
        const text = draft.extend(event.type, event.text);
        show(filter.write({ kind: event.type, text: event.text }));
        const delta = { kind: event.type, delta: event.text, text };
        if (hooks.shouldStopStream(delta, context)) return draft.cutShort('stopped');
      }
    }
  } catch (error) {
    if (!context.signal.aborted) throw error;
  }
  if (draft.message || context.signal.aborted) show(filter.end());
  if (draft.message) return draft.message;
  if (context.signal.aborted) return draft.cutShort('aborted');
  throw new ModelError('transient', msg`The reply from ${model.name} was cut off.`);
}

class ReplyDraft {
  message: AssistantMessage | undefined;
  readonly #blocks: ReplyBlock[] = [];
  readonly #startedAt = Date.now();
  #open: TextBlock | ThinkingBlock | undefined;
  #thinkingMs: number | undefined;

  constructor(private readonly model: Model) {}

  /** Returns the text of the block so far. */
  extend(type: 'text' | 'thinking', text: string): string {
    const block = this.#open?.type === type ? this.#open : { type, text: '' };
    if (block !== this.#open) this.#blocks.push((this.#open = block));
    return (block.text += text);
  }

  markThinking(): void {
    this.#thinkingMs = Date.now() - this.#startedAt;
  }

  closeBlock({ native, sealed }: Extract<StreamEvent, { type: 'block_end' }>): void {
    if (this.#open && native) this.#open.native = native;
    if (this.#open?.type === 'thinking' && sealed) this.#open.sealed = true;
    this.#open = undefined;
  }

  addCall(call: Extract<StreamEvent, { type: 'tool_call' }>): void {
    // Some servers send no ids, or the same for every call.
    const taken = this.#blocks.some((block) => block.type === 'tool_call' && block.id === call.id);
    const id = call.id && !taken ? call.id : madeUpId();
    this.#blocks.push({ ...call, id });
    this.#open = undefined;
  }

  end(stop: StopReason, usage: Usage | undefined): void {
    this.message = { ...this.#messageWith(this.#blocks, stop), usage };
  }

  /** Half a reply cannot be replayed in the provider's own form, and its calls must not run. */
  cutShort(stop: StopReason): AssistantMessage {
    const said = this.#blocks.flatMap((block) =>
      block.type === 'tool_call' ? [] : [{ type: block.type, text: block.text }],
    );
    return this.#messageWith(said, stop);
  }

  #messageWith(content: ReplyBlock[], stop: StopReason): AssistantMessage {
    const { name: model, api } = this.model;
    return { role: 'assistant', content, model, api, stop, thinkingMs: this.#thinkingMs };
  }
}
