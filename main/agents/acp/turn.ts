// One run of a hosted agent: its prompts, and its requests for permission.
import { resolve } from 'node:path';
import type * as acp from '@agentclientprotocol/sdk';
import type { JsonObject } from '../../core/json';
import type { RunEnd } from '../../core/loop';
import { madeUpId, noteMessage, textOf } from '../../core/messages';
import type { Answer } from '../../core/pipeline';
import { CoppiceError, messageOf, msg } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import type { CallFacts } from '../../engine/permissions/call-facts';
import { notePlan } from '../../engine/permissions/plan';
import { summaryLine } from '../../engine/session/rows';
import type { Run } from '../../engine/session/run';
import { isInside } from '../../platform/files/real-path';
import { Refusal, UNANSWERED, type Link } from './link';
import { Transcriber, type Call } from './transcriber';

/** For the agent to end its turn in good order. It is ended after that, whatever it does. */
const CANCEL_GRACE_MS = 1500;
const MOST_FOLLOW_UPS = 5;

const ENDS: Record<acp.StopReason, RunEnd> = {
  end_turn: { cause: 'done' },
  max_tokens: { cause: 'done', cutOff: true },
  max_turn_requests: { cause: 'max_turns' },
  refusal: { cause: 'refusal' },
  cancelled: { cause: 'aborted' },
};

export class HostedTurn {
  /** What the agent has answered to each prompt. */
  readonly answers: JsonObject[] = [];
  readonly transcriber: Transcriber;
  /** The protocol has no words for a no, so these go with a further prompt. */
  #refusals: { text: string; hasFeedback?: boolean }[] = [];
  readonly #checkpoints: Promise<unknown>[] = [];
  /** Takes back the cards that still wait when the agent has stopped waiting. */
  #asking = new AbortController();

  /** Aborted by a stop, and at a limit. */
  readonly #signal: AbortSignal;
  #limit: RunEnd | undefined;

  /** `limitAfter` says how the turn is to end after so many rounds of calls, if it is. */
  constructor(
    private readonly run: Run,
    private readonly link: Link,
    model: () => string,
    limitAfter: (rounds: number) => Promise<RunEnd | undefined>,
  ) {
    const atLimit = new AbortController();
    let rounds = 0;
    this.#signal = AbortSignal.any([run.signal, atLimit.signal]);
    this.transcriber = new Transcriber(run, link, model, async () => {
      this.#limit ??= await limitAfter(++rounds);
      if (this.#limit) atLimit.abort();
    });
  }

  /** One checkpoint spans it all, since an agent may write before it says so, or never say so. */
  work(prompt: acp.ContentBlock[]): Promise<RunEnd> {
    const { run, link, transcriber } = this;
    const turn: CallFacts = {
      id: madeUpId(),
      name: 'turn',
      kind: 'other',
      args: {},
      summary: link.entry.title,
      reported: () => transcriber.reported,
    };
    return run.checkpoint(turn, async () => {
      try {
        return await this.#converse(prompt);
      } catch (error) {
        if (this.#limit && !run.signal.aborted) return this.#limit;
        if (!(error instanceof Refusal)) await link.stop();
        throw error;
      } finally {
        // A command may outlive its cancelled turn, and must not outlive the checkpoint.
        if (this.#signal.aborted) await link.stop();
        await Promise.allSettled(this.#checkpoints);
      }
    });
  }

  /** Only ever allows once: an agent would keep an "always" in its own settings, beyond our rules. */
  async permit({
    toolCall,
    options,
  }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
    const choose = (kind: acp.PermissionOptionKind) => {
      const optionId = options.find((option) => option.kind === kind)?.optionId;
      return optionId === undefined
        ? UNANSWERED
        : { outcome: { outcome: 'selected' as const, optionId } };
    };
    const { transcriber } = this;
    const signal = AbortSignal.any([this.#asking.signal, this.#signal]);
    const asked = signal.aborted ? undefined : await transcriber.asked(toolCall);
    if (!asked || signal.aborted) return UNANSWERED;
    const { call, facts } = asked;
    const answer: Answer = await this.#judge(call, facts, options, signal).catch(
      (error: unknown) => ({
        allowed: false,
        message: messageOf(error),
      }),
    );
    call.isAsking = false;
    if (signal.aborted) return UNANSWERED;
    if (answer.allowed) {
      transcriber.start(call);
      return choose('allow_once');
    }
    const text = `${facts.name} ${summaryLine(facts.summary, facts.args)}: ${answer.message}`;
    this.#refusals.push({ text, hasFeedback: answer.hasFeedback });
    await transcriber.refuse(call, answer.message);
    return choose('reject_once');
  }

  async #judge(
    call: Call,
    facts: CallFacts,
    options: acp.PermissionOption[],
    signal: AbortSignal,
  ): Promise<Answer> {
    if (!options.some(({ kind }) => kind === 'allow_once'))
      return {
        allowed: false,
        message: 'Refused: the agent offers no way to allow this call only once.',
      };
    const answer = await this.run.authorize(facts, signal);
    if (answer.allowed) await this.#keepFilesBeyond(call, facts);
    return answer;
  }

  /** The turn's snapshots end at the checkout. While it asks, the agent has not written yet. */
  #keepFilesBeyond(call: Call, facts: CallFacts): Promise<void> | undefined {
    const { cwd, checkout } = this.run.session.workspace;
    const paths = facts.paths?.filter(
      (path) => !isInside(checkout?.path ?? cwd, resolve(cwd, path)),
    );
    if (facts.kind !== 'edit' || !paths?.length) return undefined;
    return new Promise((kept, failed) => {
      const untilOver = () =>
        new Promise<void>((over) => {
          if (call.isOver) over();
          call.onOver = over;
          kept();
        });
      this.#checkpoints.push(this.run.checkpoint({ ...facts, paths }, untilOver).catch(failed));
    });
  }

  async #converse(first: acp.ContentBlock[]): Promise<RunEnd> {
    const { run, transcriber } = this;
    for (let [prompt, followUps] = [first, 0]; ; followUps++) {
      const end = await this.#prompt(prompt);
      const refusals = this.#refusals.splice(0);
      if (run.signal.aborted) return { cause: 'aborted' };
      // Some agents give up at a no, and none has heard what the user said with it.
      const gaveUp = end.cause === 'aborted' || (end.cause === 'done' && !transcriber.hasGoneOn);
      if (refusals.length === 0 || !(gaveUp || refusals.some(({ hasFeedback }) => hasFeedback)))
        return end;
      if (followUps === MOST_FOLLOW_UPS)
        return {
          cause: 'stopped',
          error: msg`Paused: ${this.link.entry.title} keeps asking for what is refused.`,
        };
      const note = noteMessage(
        ['These calls did not run.', ...refusals.map(({ text }) => text)].join('\n'),
      );
      run.record(note);
      prompt = [{ type: 'text', text: textOf(note.content) }];
    }
  }

  async #prompt(prompt: acp.ContentBlock[]): Promise<RunEnd> {
    const { run, link, transcriber } = this;
    const signal = this.#signal;
    const cancel = () => link.cancel();
    let end: RunEnd | undefined;
    signal.throwIfAborted();
    signal.addEventListener('abort', cancel);
    this.#asking = new AbortController();
    try {
      const request = link.request('session/prompt', { sessionId: link.sessionId ?? '', prompt });
      const answer = await untilAborted(request, signal, CANCEL_GRACE_MS);
      this.answers.push(answer);
      // Agents do not agree on how a cancelled turn ends.
      signal.throwIfAborted();
      end = Object.hasOwn(ENDS, answer.stopReason) ? ENDS[answer.stopReason] : undefined;
    } finally {
      signal.removeEventListener('abort', cancel);
      this.#asking.abort();
      const reply = await transcriber.flush(
        end?.cutOff ? 'length' : end?.cause === 'done' ? 'end' : 'aborted',
      );
      if (reply) notePlan(run.session.handle, reply);
    }
    if (transcriber.fault) throw transcriber.fault;
    if (end) return end;
    throw CoppiceError.failed`${link.entry.title} sent a malformed answer, with no known reason for ending its turn.`;
  }
}
