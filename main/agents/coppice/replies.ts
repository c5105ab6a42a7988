// Gets one reply, whatever stands in its way: a full window, a refused image, a server that is down.
import { noteMessage, type AssistantMessage } from '../../core/messages';
import { ModelError, type Model, type ModelRequest, type ThinkingLevel } from '../../core/models';
import { requestReply, type ReplyObserver, type Retry } from '../../core/reply';
import { msg } from '../../core/text/phrase';
import { learnWindow, withRealWindow } from '../../engine/session/real-window';
import type { Run } from '../../engine/session/run';
import { DEFAULTS } from '../../platform/config/schema';
import { Compactor } from './context/compactor';
import { gaugeOf, guessedWindow, statedWindow } from './context/gauge';
import { isCrowded } from './context/plan';
import { learnFromRefusal, withoutRefused } from './fallbacks';
import type { Reconnector } from './reconnector';
import { buildRequest, currentEpoch, requestFrom } from './requests';

const MOST_OVERFLOWS = 4;
const MOST_UNPARSED_CALLS = 3;
const UNPARSED_CALL_PROMPT =
  'The server could not read your last tool call, so nothing ran. Write the call again, well ' +
  'formed. If it was long, take smaller steps. The server said:';

export class Replies {
  #known: { chosen: Model; real: Model } | undefined;

  constructor(
    private readonly run: Run,
    private readonly startingModel: Model,
    private readonly reconnector: Reconnector,
  ) {}

  /** The chosen model, with the window that it has been found to have. */
  get model(): Model {
    return this.#known?.chosen === this.#chosen ? this.#known.real : this.#chosen;
  }

  async next(): Promise<AssistantMessage> {
    const { run } = this;
    const { modelChoice, journal, options } = run.session;
    const { thinking } = await buildRequest(run, await this.#nextModel());
    // What a `before_request` handler has injected is meant for this request.
    run.takeNotes();
    let tries = 0;
    const attempt = async () => {
      // While it waited, the user may have corrected the address.
      if (tries++ > 0) await modelChoice.resolve(journal.projection.choices.model);
      return this.#fitting(thinking);
    };
    const limit = options.unattended ? this.#maxRetries : Infinity;
    const onRetry = (retry: Retry) => {
      run.showOutage(retry.reason);
      this.#showRetry(retry);
    };
    const reply = this.reconnector.persist(attempt, { limit, onRetry, signal: run.signal });
    return reply.finally(() => run.showOutage(null));
  }

  async #fitting(thinking: ThinkingLevel | undefined): Promise<AssistantMessage> {
    const { journal } = this.run.session;
    const epoch = await currentEpoch(this.run, await this.#nextModel());
    const gauge = gaugeOf(epoch, journal.projection, this.model);
    if (isCrowded(journal.projection.messages, gauge.room)) {
      await new Compactor(this.run, this.model, gauge).makeRoom();
    }
    for (let overflows = 0, unparsedCalls = 0; ;) {
      const request = await requestFrom(this.run, await this.#nextModel(), thinking);
      try {
        const reply = await this.#send(request);
        const isFull = reply.stop === 'context_limit' && ++overflows <= MOST_OVERFLOWS;
        if (!isFull || !(await this.#afterOverflow(request, ''))) return reply;
        this.#discard(reply);
      } catch (error) {
        if (learnFromRefusal(error, journal)) continue;
        if (error instanceof ModelError && error.failure === 'unparsed_call') {
          this.#afterUnparsedCall(error, ++unparsedCalls);
          continue;
        }
        const overflowed = error instanceof ModelError && error.failure === 'context_limit';
        const mayFit = overflowed && ++overflows <= MOST_OVERFLOWS;
        if (!mayFit || !(await this.#afterOverflow(request, error.message))) throw error;
      }
    }
  }

  /** Returns whether there was anything to summarise. */
  async compact(focus: string): Promise<boolean> {
    const epoch = await currentEpoch(this.run, await this.#nextModel());
    const gauge = gaugeOf(epoch, this.run.session.journal.projection, this.model);
    return new Compactor(this.run, this.model, gauge).summarise({ focus, mayTrim: false });
  }

  /** The user may choose another model between two requests. */
  get #chosen(): Model {
    return this.run.session.modelChoice.model ?? this.startingModel;
  }

  /** The model for the next request. A change of it is logged. */
  async #nextModel(): Promise<Model> {
    const { journal } = this.run.session;
    const chosen = this.#chosen;
    if (this.#known?.chosen !== chosen)
      this.#known = { chosen, real: await withRealWindow(chosen, this.run.session) };
    if (journal.projection.choices.model !== chosen.name)
      journal.append({ type: 'choice', model: chosen.name });
    return this.#known.real;
  }

  /** Learns what can be learned and makes room. Returns whether another try could fit. */
  async #afterOverflow(request: ModelRequest, error: string): Promise<boolean> {
    const { journal } = this.run.session;
    const { used } = gaugeOf(request, journal.projection, this.model);
    const stated = statedWindow(error);
    const real = stated ?? guessedWindow(journal.projection.measured?.tokens ?? 0, used);
    // One message that is far too long says nothing about the window.
    const isNews = real < this.model.contextWindow && (stated || used < this.model.contextWindow);
    let sent: Pick<ModelRequest, 'system' | 'tools'> = request;
    if (isNews) {
      learnWindow(this.#chosen, real, journal);
      this.#known = undefined;
      sent = await currentEpoch(this.run, await this.#nextModel());
      const [name, tokens] = [this.model.name, real.toLocaleString('en')];
      this.run.session.handle.notify(
        stated
          ? msg`${name} turns out to have a window of ${tokens} tokens.`
          : msg`${name} turns out to have a window of about ${tokens} tokens.`,
      );
    }
    // The refusal may have been of the room that was asked for the reply, which has shrunk now.
    const wasReplyRoom = Boolean(isNews && stated) && this.model.api !== 'ollama';
    const gauge = gaugeOf(sent, journal.projection, this.model, wasReplyRoom ? 0 : real);
    if (!isCrowded(journal.projection.messages, gauge.room)) return Boolean(isNews);
    return new Compactor(this.run, this.model, gauge).makeRoom();
  }

  /** The same conversation would bring the same call again, so the model is told. */
  #afterUnparsedCall({ failure, message }: ModelError, count: number): void {
    const problem = msg`The server could not read a tool call of ${this.model.name}: ${message}`;
    if (count > MOST_UNPARSED_CALLS)
      throw new ModelError(failure, msg`${problem} Give the model a hint, or choose another.`);
    this.run.live.discardReply();
    this.run.session.handle.notify(problem, 'warning');
    this.run.record(noteMessage(`${UNPARSED_CALL_PROMPT} ${message}`));
  }

  #discard({ model, usage }: AssistantMessage): void {
    this.run.live.discardReply();
    if (usage)
      this.run.session.journal.append({ type: 'usage', purpose: 'overflow', model, usage });
  }

  async #send(request: ModelRequest): Promise<AssistantMessage> {
    const { run, model } = this;
    const { workspace, journal } = run.session;
    await journal.log.flush();
    const observer: ReplyObserver = {
      attempt: () => run.showRetry(undefined),
      delta(kind, text) {
        run.showOutage(null);
        run.live.addDelta(kind, text);
      },
      wait: (wait) => run.showWait(wait),
      retry: (retry) => this.#showRetry(retry),
    };
    const { hooks } = workspace.registry;
    const options = { model, maxRetries: this.#maxRetries, hooks, context: run.context, observer };
    return requestReply(withoutRefused(request, journal), options);
  }

  get #maxRetries(): number {
    return this.run.session.workspace.configuration.settings.maxRetries ?? DEFAULTS.maxRetries;
  }

  #showRetry(retry: Retry): void {
    this.run.live.discardReply();
    this.run.showWait(undefined);
    this.run.showRetry(retry);
  }
}
