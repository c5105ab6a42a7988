// An agent that speaks the Agent Client Protocol, behind a session. It runs only while it is needed.
import type * as acp from '@agentclientprotocol/sdk';
import pLimit from 'p-limit';
import type { Command } from '../../core/commands';
import { Emitter } from '../../core/emitter';
import type { RunEnd } from '../../core/loop';
import { noteMessage, type Message } from '../../core/messages';
import type { Choices } from '../../core/session-handle';
import { CoppiceError, msg, wordsOf } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import { planNote } from '../../engine/permissions/plan';
import type { Agent } from '../../engine/session/agent';
import { listed } from '../../engine/session/checkpointing/shortfalls';
import type { Budget, HostedState, Hosting, Obstacle } from '../../engine/session/hosting';
import type { Run } from '../../engine/session/run';
import type { Session } from '../../engine/session/session';
import { agentNamed, Hindrance, isClaudeCode, launchOf, type AgentEntry } from '../catalogue';
import { refuseUntrusted } from '../project-trust';
import { summaryOfWork } from '../summary';
import { commandsFor, OF_THE_SESSION } from './commands';
import { Controls } from './controls';
import { habitsOf } from './habits';
import { Link, Refusal, UNANSWERED } from './link';
import { Options, valueNamed } from './options';
import { promptFor, unanswered } from './prompts';
import { Meter } from './spending';
import { HostedTurn } from './turn';

const IDLE_MS = 10 * 60_000;
/** Before its first message it has only been asked what it offers. */
const UNUSED_MS = 60_000;
/** Agents list their commands soon after a session has opened. */
const COMMANDS_PATIENCE_MS = 2000;

interface Opened {
  link: Link;
  options: Options;
  /** It has not heard anything of the conversation. */
  isFresh: boolean;
  /** What it was told at its start that it may spend. */
  allowance: number | undefined;
  hasSpent?: boolean;
}

export function acpAgent(
  session: Session,
  named: AgentEntry,
  budget: Budget,
  idleMs = IDLE_MS,
): Agent {
  return new AcpAgent(session, named, budget, idleMs);
}

class AcpAgent implements Agent, Hosting {
  readonly can = { branch: false, chooseModel: false };
  readonly hosting: Hosting = this;
  readonly #controls: Controls;
  readonly #meter: Meter;
  /** Starting, choosing and resting each wait for the one before. */
  readonly #inTurn = pLimit(1);
  readonly #commandsListed = new Emitter();
  /** From the start of its process. */
  #link: Link | undefined;
  /** From when its conversation is open. */
  #opened: Opened | undefined;
  #turn: HostedTurn | undefined;
  #obstacle: Obstacle | null = null;
  #idleTimer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(
    private readonly session: Session,
    private readonly named: AgentEntry,
    private readonly budget: Budget,
    private readonly idleMs: number,
  ) {
    this.#controls = new Controls(session);
    this.#meter = new Meter(session, this.#controls, () => this.#modelName());
    // Another process has gone on with the conversation, which ours would know nothing of.
    session.journal.reloaded.on(() => void this.rest());
  }

  get isClaudeCode(): boolean {
    return isClaudeCode(this.named);
  }

  get state(): HostedState {
    const { name, title } = this.named;
    const takesImages = this.#controls.get('takesImages') ?? true;
    return {
      name,
      title,
      kind: 'acp',
      options: this.#controls.options,
      takesImages,
      obstacle: this.#obstacle,
    };
  }

  info() {
    const { used = 0, size } = this.#meter.context ?? {};
    return { model: this.#modelName(), contextTokens: used, contextWindow: size };
  }

  commands(ours: ReadonlyMap<string, Command>) {
    return commandsFor(ours, this.#controls.get('commands') ?? [], this);
  }

  async learnCommands(wanted: string): Promise<void> {
    if (OF_THE_SESSION.has(wanted) || this.session.isRunning || this.#controls.get('commands'))
      return;
    await this.#open();
    if (this.#controls.get('commands')) return;
    const listed = new AbortController();
    const stop = this.#commandsListed.on(() => listed.abort());
    await pause(COMMANDS_PATIENCE_MS, listed.signal).finally(stop);
    if (!listed.signal.aborted) this.#controls.keep('commands', []);
  }

  prefer({ model, thinking, mode }: Choices): void {
    if (model !== undefined) this.#controls.pick('model', model);
    if (thinking !== undefined) this.#controls.pick('thought_level', thinking);
    if (mode !== undefined && mode !== this.session.handle.info().mode)
      this.#controls.pick('mode', undefined);
    this.#applySoon();
  }

  choose(optionId: string, typed: string): void {
    const option = this.#controls.options.find(({ id }) => id === optionId);
    if (!option) throw CoppiceError.usage`This agent cannot do that.`;
    const value = valueNamed(option, typed);
    if (value === undefined)
      throw CoppiceError.usage`"${typed}" is not one of ${listed(option.choices.map((each) => each.value))}.`;
    this.#controls.pick(optionId, value);
    this.session.publish();
    this.#applySoon();
  }

  /** Starts it only for a new session, or to see whether what held it up is gone. */
  async refresh(): Promise<void> {
    const { journal, options, workspace } = this.session;
    const isNew = journal.projection.messageCount === 0 && !this.#controls.get('options');
    if (options.unattended || !(isNew || this.#obstacle)) return;
    try {
      // Its hooks and servers may need what the worktree's set-up installs.
      if (workspace.worktree?.state === 'preparing') await workspace.reloadConfiguration();
      if (workspace.worktree?.state === 'preparing') return;
      const { link } = await this.#open();
      if (await link.isSignedOut()) this.#obstacle = link.signInObstacle;
    } catch {
      // It is the obstacle now.
    }
    this.session.publish();
  }

  async prepare(signal: AbortSignal): Promise<void> {
    const giveUp = () => void this.rest();
    signal.addEventListener('abort', giveUp);
    await this.#open(signal).finally(() => signal.removeEventListener('abort', giveUp));
    if (
      !this.state.takesImages &&
      this.session.inbox.messages.some(({ images }) => images.length > 0)
    )
      throw CoppiceError.usage`${this.named.title} does not take images.`;
  }

  async run(run: Run): Promise<RunEnd> {
    const { journal, handle, options } = this.session;
    const opened = this.#opened?.link.isOpen ? this.#opened : await this.#open(run.signal);
    const { link, isFresh } = opened;
    const hasForgotten =
      isFresh && journal.projection.messages.some(({ role }) => role === 'assistant');
    const notes = [
      isFresh && options.appendedPrompt,
      hasForgotten && (await summaryOfWork(this.session)),
      planNote(handle, journal.log.branch),
    ];
    const isFirst = journal.projection.messageCount === 0;
    const { messages, refusal } = await run.takeMessages();
    if (refusal !== undefined) return { cause: 'stopped', error: refusal };
    if (isFirst)
      handle.notify(
        msg`${this.named.title} runs outside Coppice's sandbox. Your rules answer what it asks, but neither they nor the sandbox hold for what it reads or does unasked.`,
      );
    const paused = await this.#overBudget();
    if (paused) return paused;
    if (hasForgotten)
      handle.notify(
        msg`${this.named.title} could not resume its conversation, so it was given a summary of it.`,
        'warning',
      );
    const prompt = unanswered(journal.projection.messages, messages);
    for (const note of notes.filter((each) => typeof each === 'string').map(noteMessage)) {
      run.record(note);
      prompt.push(note);
    }
    if (isFresh) this.#controls.keep('cost', 0);
    this.#controls.keep('sessionId', link.sessionId ?? '');
    Object.assign(opened, { isFresh: false, hasSpent: true });

    try {
      return await this.#work(run, link, prompt);
    } catch (error) {
      if (error instanceof Hindrance) this.#obstacle = error.obstacle;
      // An agent that has used up its allowance fails.
      const end = error instanceof Refusal && opened.allowance && (await this.#overBudget());
      if (end) return end;
      throw error;
    }
  }

  async rest(): Promise<void> {
    clearTimeout(this.#idleTimer);
    // It may be in the middle of starting, and holding up what waits its turn.
    await this.#link?.stop();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.rest();
    await this.#inTurn(() => this.rest());
  }

  #modelName(): string {
    return [this.named.name, this.#controls.model].filter(Boolean).join('/');
  }

  async #work(run: Run, link: Link, prompt: Message[]): Promise<RunEnd> {
    const { options, workspace } = this.session;
    // The default limit is for Coppice's own loop. Another agent has its own.
    const mostRounds = options.maxRequests ?? workspace.configuration.settings.maxTurns;
    const limitAfter = async (rounds: number): Promise<RunEnd | undefined> =>
      rounds === mostRounds ? { cause: 'max_turns' } : this.#overBudget();
    const turn = (this.#turn = new HostedTurn(run, link, () => this.#modelName(), limitAfter));
    try {
      return await turn.work(await promptFor(prompt, run, this.#controls.get('commands') ?? []));
    } finally {
      this.#turn = undefined;
      this.#restLater();
      await this.#meter.endTurn(turn.answers, habitsOf(link.entry.family).tellsCost);
    }
  }

  async #overBudget(): Promise<RunEnd | undefined> {
    await this.#meter.catchUp();
    const error = await this.budget.reasonToPause(this.#modelName());
    return error === undefined ? undefined : { cause: 'stopped', error };
  }

  /** A choice counts at once, also in the middle of a turn. */
  #applySoon(): void {
    const apply = async () => {
      const opened = this.#opened;
      if (opened?.link.isOpen) await this.#controls.apply(opened.options, opened.link);
    };
    this.#inTurn(apply)
      .catch(
        (error: unknown) =>
          this.#link?.isOpen && this.session.handle.notify(wordsOf(error), 'error'),
      )
      .finally(() => this.session.publish());
  }

  #restLater(): void {
    clearTimeout(this.#idleTimer);
    const isUsed = this.session.journal.projection.messageCount > 0;
    const { loadSession, sessionCapabilities } = this.#link?.capabilities ?? {};
    // It would forget the conversation.
    if (this.#isClosed || (isUsed && !loadSession && !sessionCapabilities?.resume)) return;
    const rest = () => (this.session.isRunning ? this.#restLater() : void this.rest());
    this.#idleTimer = setTimeout(rest, isUsed ? this.idleMs : UNUSED_MS).unref();
  }

  /** Has it running, with the conversation open and the choices made. */
  #open(signal?: AbortSignal): Promise<Opened> {
    return this.#inTurn(async () => {
      const { workspace } = this.session;
      try {
        const configuration = await workspace.reloadConfiguration();
        const entry = agentNamed(this.named.name, configuration);
        await refuseUntrusted(entry, workspace);
        const allowance = habitsOf(entry.family).takesAllowance
          ? await this.budget.allowance(this.#modelName())
          : undefined;
        // Only a new process would find that the user has signed in, or take a new allowance.
        if (
          this.#obstacle ||
          !this.#opened?.link.isOpen ||
          allowance !== this.#opened.allowance ||
          (allowance && this.#opened.hasSpent)
        ) {
          await this.rest();
          this.#opened = await this.#start(entry, allowance, signal);
        }
        this.#obstacle = null;
        await this.#controls.apply(this.#opened.options, this.#opened.link);
        return this.#opened;
      } catch (error) {
        if (error instanceof CoppiceError && error.code === 'usage' && this.#opened?.link.isOpen)
          throw error;
        await this.rest();
        if (!signal?.aborted)
          this.#obstacle =
            error instanceof Hindrance ? error.obstacle : { type: 'failure', text: wordsOf(error) };
        throw error;
      } finally {
        this.#restLater();
        this.session.publish();
      }
    });
  }

  async #start(entry: AgentEntry, allowance?: number, signal?: AbortSignal): Promise<Opened> {
    const { cwd, configuration, environment } = this.session.workspace;
    const habits = habitsOf(entry.family);
    const launch = await launchOf(entry, configuration, environment);
    Object.assign(
      launch.environment,
      await habits.variables?.(launch.environment, this.session.workspace),
    );
    const link = (this.#link = await Link.start(entry, launch, cwd));
    signal?.throwIfAborted();
    if (this.#isClosed) throw CoppiceError.failed`The session has been closed.`;
    const opened = { link, options: new Options(link), isFresh: true, allowance };
    link.listener = {
      update: (notification) => this.#hear(notification, opened),
      permission: async (request) => (await this.#turn?.permit(request)) ?? UNANSWERED,
    };
    await link.greet();
    this.#controls.keep('takesImages', link.capabilities.promptCapabilities?.image === true);

    const place = { cwd, mcpServers: [], _meta: habits.meta?.(allowance) };
    const earlier = this.#controls.get('sessionId');
    const known = earlier ? await resumed(link, { ...place, sessionId: earlier }) : undefined;
    const answer = known ?? (await link.request('session/new', place));
    opened.isFresh = !known;
    if (typeof answer.sessionId !== 'string')
      throw CoppiceError.failed`${entry.title} sent a malformed answer, with no id for its session.`;
    link.sessionId = answer.sessionId;
    opened.options.take(answer);
    return opened;
  }

  /** What it replays of the conversation comes outside a turn, and is in the log already. */
  #hear({ sessionId, update }: acp.SessionNotification, { link, options }: Opened): void {
    if (link.sessionId !== undefined && sessionId !== link.sessionId) return;
    const controls = this.#controls;
    if (update.sessionUpdate === 'available_commands_update') {
      controls.keepCommands(update.availableCommands, link);
      this.#commandsListed.emit();
    } else if (
      update.sessionUpdate === 'config_option_update' ||
      update.sessionUpdate === 'current_mode_update'
    ) {
      const before = options.get('mode')?.value;
      options.take(update);
      // As when it leaves its plan mode.
      if (
        this.#turn &&
        before === controls.get('picks')?.mode &&
        options.get('mode')?.value !== before
      )
        controls.pick('mode', undefined);
      if (this.#turn) controls.keepOptions(options, link);
    } else if (update.sessionUpdate === 'usage_update') {
      if (this.#turn) this.#meter.hear(update);
    } else return this.#turn?.transcriber.hear(update);
    this.session.publish();
  }
}

/** `undefined` if the agent cannot resume, or no longer has the conversation. */
async function resumed(link: Link, params: acp.LoadSessionRequest) {
  const { loadSession, sessionCapabilities } = link.capabilities;
  const method = sessionCapabilities?.resume ? 'session/resume' : loadSession && 'session/load';
  if (!method) return undefined;
  try {
    return { ...(await link.request(method, params)), sessionId: params.sessionId };
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
