import { isDeepStrictEqual } from 'node:util';
import type * as acp from '@agentclientprotocol/sdk';
import pLimit from 'p-limit';
import type { Client } from '../../contract';
import { parseCommandLine } from '../../core/commands';
import type { RunEnd } from '../../core/loop';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { SessionEvent, SessionState } from '../../engine/session/contract';
import type { Page } from '../../engine/session/transcript';
import { startSpeaking } from '../speech';
import { answerTo, commandsOf, refuseWindowCommand } from './commands';
import type { Editor, Link } from './editor';
import { Narrator } from './narrator';
import { Options } from './options';
import { draftOf, type Prompt } from './prompt';
import { Requests } from './requests';

/** How a prompt's wait ends. `asked`: the run waits for the next prompt, which answers its question. */
type Pause = RunEnd | 'asked';

/** One session that an editor has open. */
export class EditorSession implements Link {
  readonly options = new Options(this);
  state!: SessionState;
  readonly #narrator = new Narrator(this);
  readonly #requests: Requests;
  readonly #prompts = pLimit(1);
  /** Holds for the prompts that have come so far. */
  #canceller = new AbortController();
  #paused: ((pause: Pause) => void) | undefined;
  #commands: acp.AvailableCommand[] | undefined;
  #isIntroduced = false;
  #isListed = false;
  #isReplaying = false;

  private constructor(
    readonly sessionId: string,
    readonly cwd: string,
    readonly client: Client,
    readonly editor: Editor,
  ) {
    const turn = { yield: () => this.#paused?.('asked'), cancel: () => void this.cancel() };
    this.#requests = new Requests(this, this.#narrator, turn);
  }

  static async open(sessionId: string, cwd: string, client: Client, editor: Editor) {
    const session = new EditorSession(sessionId, cwd, client, editor);
    await client.subscribe('session', { sessionId }, (event) => session.#follow(event));
    await session.options.findModels();
    return session;
  }

  update(update: acp.SessionUpdate): Promise<void> {
    return this.editor.update(this.sessionId, update);
  }

  /** For the response that opens it. The rest follows that, since only then does the editor know the id. */
  introduce(): acp.LoadSessionResponse {
    setImmediate(() => {
      this.#isIntroduced = true;
      this.#commands = undefined;
      const { checklist, title } = this.state;
      this.#show({ ...(checklist.length > 0 && { checklist }), title });
      void this.#showCommands();
      if (this.state.contextTokens > 0) void this.#showUsage({ withCost: true });
    });
    return { modes: this.options.modes, configOptions: this.options.all };
  }

  async replay(): Promise<void> {
    const { client, sessionId } = this;
    const pages: Page[] = [];
    // Subscribing reads what another process has added, which must not be told twice.
    this.#isReplaying = true;
    const stop = await client
      .subscribe('session', { sessionId }, (event) => {
        if (event.type === 'snapshot') pages[0] ??= event.page;
      })
      .finally(() => (this.#isReplaying = false));
    stop();
    for (let before = pages[0]?.earlier; before; before = pages[0]?.earlier)
      pages.unshift(await client.call('session/page', { sessionId, before }));
    for (const { rows } of pages) await this.#narrator.replay(rows);
  }

  /** A prompt that comes during a turn waits for its end. */
  async prompt(blocks: acp.ContentBlock[], request: AbortSignal): Promise<acp.StopReason> {
    const draft = draftOf(blocks, this.cwd);
    refuseWindowCommand(draft.text);
    const { signal } = this.#canceller;
    const cancel = () => void this.cancel();
    request.addEventListener('abort', cancel);
    try {
      const reason = await this.#prompts(() =>
        signal.aborted ? 'cancelled' : this.#turn(draft, signal),
      );
      return signal.aborted ? 'cancelled' : reason;
    } catch (error) {
      if (signal.aborted) return 'cancelled';
      throw error;
    } finally {
      request.removeEventListener('abort', cancel);
    }
  }

  async cancel(): Promise<void> {
    this.#canceller.abort();
    this.#canceller = new AbortController();
    await this.#stop();
  }

  /** Before its engine closes, which stops the run. */
  abandon(): void {
    this.#canceller.abort();
  }

  rename(title: string): Promise<string> {
    return this.client.call('history/rename', { sessionId: this.sessionId, title });
  }

  async #stop(): Promise<void> {
    // It fails only for a session that is gone, and so runs nothing.
    await this.client.call('session/stop', { sessionId: this.sessionId }).catch(() => undefined);
  }

  async #turn(draft: Prompt, signal: AbortSignal): Promise<acp.StopReason> {
    const { client, sessionId } = this;
    this.#narrator.beginTurn();
    this.#narrator.followState({ warnings: this.state.warnings });
    try {
      const isAnswer =
        !parseCommandLine(draft.text) && draft.images.length + draft.excerpts.length === 0;
      if (this.#requests.awaited && !isAnswer) await this.#stop();
      let pause = await this.#untilPause(() => this.#send(draft), signal);
      const isDone = pause !== 'asked' && pause?.cause === 'done';
      const plan = isDone && (await client.call('plan/get', { sessionId }));
      if (plan && (await this.#requests.offerPlan(plan, signal))) {
        const accept = () => client.call('plan/accept', { sessionId }).then(() => true);
        pause = await this.#untilPause(accept, signal);
      }
      return this.#stopReason(pause);
    } finally {
      await Promise.all([this.#showUsage({ withCost: true }), this.#showCommands()]);
    }
  }

  /** Returns whether the agent is at work on it. */
  async #send(draft: Prompt): Promise<boolean> {
    const { client, sessionId } = this;
    const questionId = this.#requests.awaited;
    if (questionId) {
      await client.call('agentQuestion/answer', { sessionId, questionId, text: draft.text });
      return true;
    }
    const sent = await client.call('session/send', { sessionId, ...draft });
    if (sent.outcome === 'command') {
      // It may have been /language.
      await startSpeaking(process.env);
      const answer = await answerTo(sent, this);
      if (answer) this.#narrator.speak(answer);
      return false;
    }
    // The window lists a project only once it has been opened there, or worked on here.
    if (!this.#isListed) await client.call('history/bringUp', { sessionId }).catch(() => undefined);
    this.#isListed = true;
    return true;
  }

  async #untilPause(
    start: () => Promise<boolean>,
    signal: AbortSignal,
  ): Promise<Pause | undefined> {
    const paused = new Promise<Pause>((resolve) => (this.#paused = resolve));
    signal.throwIfAborted();
    if (!(await start())) return undefined;
    // The cancel may have come before there was a run to stop.
    if (signal.aborted) return this.#stop().then(() => ({ cause: 'aborted' }));
    return paused;
  }

  #stopReason(pause: Pause | undefined): acp.StopReason {
    if (pause === undefined || pause === 'asked') return 'end_turn';
    const { cause, error, cutOff } = pause;
    if (cause === 'error') throw new PhrasedError(error ?? msg`The turn failed.`);
    if (error) this.#narrator.notify(error, 'warning');
    const reasons = {
      done: cutOff ? 'max_tokens' : 'end_turn',
      stopped: 'end_turn',
      aborted: 'cancelled',
      refusal: 'refusal',
      context_limit: 'max_tokens',
      max_turns: 'max_turn_requests',
    } as const;
    return reasons[cause];
  }

  #follow(event: SessionEvent): void {
    if (event.type === 'snapshot' && !this.state) {
      this.state = { ...event.state };
      return this.#narrator.skip(event.page.rows);
    }
    if (event.type === 'state') Object.assign(this.state, event.changes);
    if (!this.#isIntroduced || (this.#isReplaying && event.type === 'snapshot')) return;
    this.#narrator.follow(event);
    if (event.type === 'state') this.#show(event.changes);
    else if (event.type === 'run_end') this.#paused?.(event.end);
  }

  #show(changes: Partial<SessionState>): void {
    const { checklist, title, contextTokens, statusItems } = changes;
    this.options.follow(changes);
    this.#requests.follow();
    if (this.#prompts.activeCount > 0) this.#narrator.followState(changes);
    if (title) void this.update({ sessionUpdate: 'session_info_update', title });
    if (checklist) {
      const entries = checklist.map(({ content, status }) => ({
        content,
        status,
        priority: 'medium' as const,
      }));
      void this.update({ sessionUpdate: 'plan', entries });
    }
    if (contextTokens) void this.#showUsage({ withCost: false });
    // An MCP server that has connected brings its prompts.
    if (statusItems) setImmediate(() => void this.#showCommands());
  }

  /** The cost takes a pass over the whole log, so it is told once in a turn. */
  async #showUsage({ withCost }: { withCost: boolean }): Promise<void> {
    const { client, sessionId } = this;
    const amount = withCost
      ? await client.call('usage/sessionCost', { sessionId }).catch(() => null)
      : null;
    const { contextTokens: used, contextWindow: size } = this.state;
    const cost = amount === null ? undefined : { amount, currency: 'USD' };
    if (size)
      await this.update({ sessionUpdate: 'usage_update', used: Math.round(used), size, cost });
  }

  async #showCommands(): Promise<void> {
    const availableCommands = await commandsOf(this).catch(() => this.#commands);
    if (!availableCommands || isDeepStrictEqual(availableCommands, this.#commands)) return;
    this.#commands = availableCommands;
    await this.update({ sessionUpdate: 'available_commands_update', availableCommands });
  }
}
