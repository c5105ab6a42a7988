import type { HookRunner } from './hook-runner';
import type { EndCause, HookContext } from './hooks';
import { hasAnswer, type AssistantMessage, type ToolResultMessage } from './messages';
import { KeyRefusal, ModelError, type ModelFailure } from './models';
import { repairCalls } from './pipeline';
import { msg, PhrasedError, wordsOf, type Words } from './text/phrase';

export interface RunEnd {
  cause: EndCause;
  /** For the user: what went wrong, and what to do about it. */
  error?: Words;
  failure?: ModelFailure;
  /** The provider that wants another key, if one that is entered in the window would count. */
  keyProvider?: string;
  /** The last reply stopped at the output limit. For scripts and plugins, such a run is `done`. */
  cutOff?: true;
}

/** What the loop needs from a session. */
export interface LoopServices {
  hooks: HookRunner;
  context: HookContext;
  /** Model requests; 0 for no limit. */
  maxRequests: number;
  /** Whether messages are waiting for the next request. */
  hasPending(): boolean;
  /** Before a run ends: may wait for more to become pending. */
  linger(): Promise<void>;
  /** Adds the waiting messages to the conversation. Returns the reason if a guard refused all. */
  deliverPending(): Promise<Words | undefined>;
  requestReply(): Promise<AssistantMessage>;
  record(message: AssistantMessage): void;
  runCalls(message: AssistantMessage): Promise<ToolResultMessage[]>;
}

/** Ends the run as a guard would, with the message as its reason. */
export class RunStopped extends PhrasedError {}

export const REPLY_CUT_OFF = msg`The reply was cut off at the output limit.`;

const MOST_OVERFLOW_RETRIES = 2;

/** Streams a reply, runs its calls and repeats, until there is nothing more to do. Never throws. */
export async function runLoop(services: LoopServices): Promise<RunEnd> {
  for (let requests = 1; ; requests++) {
    const proposed = await step(services).catch(endFromError);
    const end = await settle(proposed, requests === services.maxRequests, services);
    if (proposed?.cutOff && !end?.cutOff) services.context.session.notify(REPLY_CUT_OFF, 'warning');
    if (end) return end;
  }
}

/** How the run ends after a step, if it does: a message may have come, or a hook may send one. */
async function settle(
  end: RunEnd | undefined,
  atLimit: boolean,
  services: LoopServices,
): Promise<RunEnd | undefined> {
  const { hooks, context } = services;
  if (end?.cause === 'done') await services.linger();
  if (context.signal.aborted) end = { cause: 'aborted' };
  const goesOn = !end || (end.cause === 'done' && services.hasPending());
  if (goesOn && !atLimit) return undefined;
  if (goesOn || !end) end = { cause: 'max_turns' };

  await hooks.run('agent_end', { cause: end.cause }, context);
  if (end.cause !== 'done' || !services.hasPending()) return end;
  return atLimit ? { cause: 'max_turns' } : undefined;
}

/** One reply and its calls. Returns how the run ends, if it does. */
async function step(services: LoopServices): Promise<RunEnd | undefined> {
  const { hooks, context } = services;
  context.signal.throwIfAborted();
  const refusal = await services.deliverPending();
  if (refusal !== undefined) return { cause: 'stopped', error: refusal };

  const reply = await replyThatFits(services);
  const revised = await hooks.run('assistant_message', { message: reply }, context);
  const message = await repairCalls(revised.message, services);
  services.record(message);
  const results = await services.runCalls(message);
  const { stop } = await hooks.run('turn_end', { message, results }, context);

  if (stop !== undefined) return { cause: 'stopped', error: stop };
  if (message.stop === 'refusal') {
    return {
      cause: 'refusal',
      error: msg`The model declined. Reword the task, or change the model.`,
    };
  }
  if (message.stop === 'context_limit') {
    const error = msg`The context window filled up during the reply. Start afresh with /clear.`;
    return { cause: 'context_limit', error };
  }
  if (results.length > 0 || message.stop === 'paused') return undefined;
  if (message.stop === 'length') return { cause: 'done', cutOff: true };
  if (message.stop === 'end' && !hasAnswer(message) && !services.hasPending()) {
    context.session.notify(msg`The model sent an empty reply.`, 'warning');
  }
  return { cause: 'done' };
}

async function replyThatFits(services: LoopServices): Promise<AssistantMessage> {
  for (let retries = 0; ; retries++) {
    try {
      return await services.requestReply();
    } catch (error) {
      const overflowed = error instanceof ModelError && error.failure === 'context_limit';
      if (!overflowed || retries === MOST_OVERFLOW_RETRIES) throw error;
      const event = { error: error.message };
      const { retry } = await services.hooks.run('context_limit', event, services.context);
      if (!retry) throw error;
    }
  }
}

function endFromError(error: unknown): RunEnd {
  if (error instanceof RunStopped) return { cause: 'stopped', error: error.words };
  const failure = error instanceof ModelError ? error.failure : undefined;
  const cause = failure === 'context_limit' ? failure : 'error';
  const key = error instanceof KeyRefusal && { keyProvider: error.provider };
  return { cause, error: wordsOf(error), failure, ...key };
}
