import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Emitter, type Dispose } from '../../core/emitter';
import { changedFields, definedOnly } from '../../core/json';
import type { Choices, NoticeLevel, SessionHandle } from '../../core/session-handle';
import { asWords, CoppiceError, type Words } from '../../core/text/phrase';
import type { ProcessAccess } from '../../core/tools';
import { createProcessAccess } from '../../platform/processes/access';
import { COMMAND_MARK, markOf } from '../../platform/processes/marks';
import { withoutKeys } from '../../platform/secrets/known-keys';
import type { Checkpoints } from '../checkpoints/checkpoints';
import { isGuest } from '../log/authors';
import { Journal } from '../log/journal';
import { noteClosing } from '../log/listing';
import type { SessionLog } from '../log/log';
import type { SessionSummary } from '../workspace/contract';
import type { Workspace } from '../workspace/workspace';
import { refuseUnless, type Agent, type AgentFactory } from './agent';
import { AgentQuestions } from './agent-questions';
import { Approvals } from './approvals';
import { catchUpWithJobs, unfinishedCheckpoints } from './checkpointing/unfinished';
import { Children } from './children';
import type { Draft, SessionEvent, SessionState, SessionStatus } from './contract';
import { Delegation, wasLeftDelegating } from './delegation';
import { Feed } from './feed';
import { notesToGoOn } from './going-on';
import { handleOf } from './handle';
import type { Hosting } from './hosting';
import { Inbox } from './inbox';
import { ModelChoice } from './model-choice';
import { pageBefore, rowsOf } from './pages';
import type { Origin } from './profile';
import { Questions } from './questions';
import type { RunHost } from './run';
import { DAMAGE_KEY, Runner, type BeforeRun } from './runner';
import type { Abilities, RunOptions, Session, SessionPart, SupervisedJob } from './session';
import { stateOf } from './state';
import { isRunElsewhere, statusAtRest, summaryOf } from './summary';
import { markUnconfined } from './unconfined';

/** What the features add to a session. */
export interface SessionWiring {
  agentFor: AgentFactory;
  partsFor(session: Session): SessionPart[];
  beforeRun: BeforeRun;
}

/** One conversation: what it can be asked to do, and the state that its watchers see. */
export class AgentSession implements RunHost {
  readonly plannedCalls = new Set<string>();
  readonly changed = new Emitter();
  readonly feed = new Feed();
  readonly events = this.feed.events;
  readonly inbox: Inbox;
  readonly journal: Journal;
  readonly approvals: Approvals;
  readonly agentQuestions: AgentQuestions;
  readonly questions: Questions;
  readonly children = new Children();
  readonly delegation: Delegation;
  readonly parts: SessionPart[];
  readonly modelChoice: ModelChoice;
  readonly outputFolder: string;
  readonly handle: SessionHandle;
  readonly otherWriters: Session['otherWriters'] = {
    sharedPlaces: async () => (await this.#fromParts((part) => part.sharedPlaces?.() ?? [])).flat(),
    hasBackgroundWork: async (...when) =>
      (await this.#fromParts((part) => part.hasBackgroundWork?.(...when))).includes(true),
  };
  retry: SessionState['retry'] = null;
  waiting: SessionState['waiting'] = null;
  outage: Words | null = null;
  readonly #agent: Agent;
  readonly #runner: Runner;
  #options: RunOptions = {};
  readonly #unfollowPlugins: Dispose;
  #lockedByOther = false;
  #isClosed = false;
  #runningSince: number | null = null;
  /** The damaged lines that an earlier process has warned of. */
  readonly #reportedDamage: Set<number>;
  #published: SessionState;

  constructor(
    readonly id: string,
    readonly workspace: Workspace,
    readonly checkpoints: Checkpoints,
    log: SessionLog,
    wiring: SessionWiring,
    readonly origin?: Origin<AgentSession>,
  ) {
    const folder = log.path ? join(workspace.sessionsFolder, id) : join(tmpdir(), `coppice-${id}`);
    const isSubagent = origin !== undefined && origin.profile.kind !== 'member';
    this.outputFolder = isSubagent ? origin.parent.outputFolder : join(folder, 'output');
    this.journal = new Journal(log);
    this.inbox = new Inbox(this.journal);
    this.delegation = new Delegation(this.journal);
    const publish = () => this.publish();
    const publishAll = () => [this, ...this.children.all].forEach((each) => each.publish());
    const isUnattended = () =>
      [this, ...this.children.all].some(({ options }) => options.unattended && !options.staysOpen);
    this.approvals = origin?.parent.approvals ?? new Approvals(this.journal, publishAll, workspace);
    this.agentQuestions = origin?.parent.agentQuestions ?? new AgentQuestions(publishAll);
    this.questions = origin?.parent.questions ?? new Questions(isUnattended, publish);
    this.modelChoice = new ModelChoice(workspace);
    this.handle = handleOf(this, {
      ui: this.questions.ui,
      choose: (choices) => this.#choose(choices),
      inject: (text) => void this.inbox.notes.push(String(text)),
      notify: (text, level = 'info') => this.#notify(asWords(text), level),
      runSubagent: (order) =>
        this.parts.find((part) => part.runSubagent)?.runSubagent?.(order) ??
        Promise.reject(new Error('There are no subagents here.')),
    });
    this.parts = wiring.partsFor(this);
    this.#agent = wiring.agentFor(this);
    this.#reportedDamage = new Set(
      this.journal.projection.state.get(DAMAGE_KEY) as number[] | undefined,
    );
    this.#runner = new Runner(this, this.#agent, wiring.beforeRun);
    this.#published = this.#state();
    this.journal.appended.on((entry) => {
      this.feed.addEntry(entry, workspace.tools);
      this.publish();
    });
    this.journal.reloaded.on(() => this.feed.emit(this.#snapshot()));
    this.#unfollowPlugins = workspace.registry.changed.on(publish);
    origin?.parent.children.add(this);
  }

  /** A child has its own limit and prompt, and is unattended if its parent is. */
  get options(): RunOptions {
    if (!this.origin) return this.#options;
    const { parent, profile } = this.origin;
    const unattended = this.#options.unattended || parent.options.unattended;
    const { staysOpen } = parent.options;
    return {
      unattended,
      staysOpen,
      maxRequests: profile.maxRequests,
      appendedPrompt: profile.system,
    };
  }

  set options(options: RunOptions) {
    this.#options = options;
  }

  get can(): Abilities {
    return this.#agent.can;
  }

  get hosting(): Hosting | undefined {
    return this.#agent.hosting;
  }

  get hasNews(): boolean {
    return this.parts.some(({ news }) => news?.hasNews());
  }

  get isRunning(): boolean {
    return this.#runner.isRunning;
  }

  get isAtWork(): boolean {
    return this.isRunning || this.parts.some((part) => part.isAtWork?.());
  }

  get isUnused(): boolean {
    const { log } = this.journal;
    const saved = log.path !== null && log.branch.length > 0;
    return (
      saved &&
      !this.isAtWork &&
      !this.hosting?.state.program?.isAlive &&
      !this.children.isAtWork &&
      this.children.all.length === 0 &&
      this.inbox.isEmpty &&
      this.feed.events.size === 0
    );
  }

  get summary(): SessionSummary {
    // A job may ask, and a subagent work, while the agent is at rest. The list must say so, though
    // the composer is free.
    const [approval = null] = this.approvals.waitingFor(this);
    const [question = null] = this.agentQuestions.waitingFor(this);
    const own = this.isAtWork && !this.isRunning ? 'working' : this.#status();
    const status = approval || question ? 'approval' : own;
    return summaryOf(this, { status, approval, question, runningSince: this.#runningSince });
  }

  subscribe(listener: (event: SessionEvent) => void): Dispose {
    listener(this.#snapshot());
    return this.feed.events.on(listener);
  }

  async send(draft: Draft, author: string): Promise<'sent' | 'queued'> {
    this.hosting?.admit?.(draft, author);
    const queued = this.isRunning;
    const messageId = this.inbox.add({ ...draft, author, queued });
    try {
      if (!queued) await this.#runner.start();
    } catch (error) {
      this.inbox.take(messageId);
      throw error;
    } finally {
      this.publish();
    }
    return queued ? 'queued' : 'sent';
  }

  async continue(author?: string): Promise<void> {
    const { journal, inbox } = this;
    if (journal.projection.messages.length === 0 && !inbox.first)
      throw CoppiceError.usage`There is nothing to go on with. Send a message.`;
    if (!this.isRunning) inbox.notes.push(...notesToGoOn(journal.projection, inbox));
    await this.#runner.start();
    if (author && journal.isWritable)
      journal.append({ type: 'action', action: 'continue', author });
  }

  wake(): void {
    this.#runner.wake();
    this.publish();
  }

  startForNews(): Promise<void> {
    return this.#runner.start();
  }

  async compact(focus: string): Promise<boolean> {
    refuseUnless(this.#agent.compact !== undefined);
    this.inbox.compactionFocus = focus;
    if (this.isRunning) return false;
    await this.#runner.start({ onlyCompacts: true }).catch((error: unknown) => {
      this.inbox.compactionFocus = undefined;
      throw error;
    });
    return true;
  }

  retryNow(): boolean {
    return this.#agent.retryNow?.() ?? false;
  }

  keepWaiting(): Dispose {
    return this.children.keepWaiting();
  }

  processesFor(callId: string, signal: AbortSignal, job?: SupervisedJob): ProcessAccess {
    const { cwd, sandbox, configuration, environment } = this.workspace;
    const asker = { session: this, callId, jobId: job?.id };
    return createProcessAccess({
      cwd,
      signal,
      leavesNothing: job !== undefined,
      environment: { ...withoutKeys(environment, configuration), [COMMAND_MARK]: markOf(cwd) },
      shellPath: configuration.settings.shell?.path,
      confine: sandbox.confining({
        signal,
        job,
        isReadOnly: () => this.handle.info().mode === 'plan' || this.plannedCalls.has(callId),
        unkept: () => this.checkpoints.unkept,
        onUnconfined: job ? undefined : (how) => markUnconfined(this, callId, how),
        granted: () => this.approvals.grantedWishes,
        ask: (wish, whileRunning) =>
          this.approvals.askToOpen(wish, { ...asker, signal: whileRunning }),
      }),
    });
  }

  async stop(author?: string): Promise<Draft[]> {
    const undelivered = this.inbox.takeAll(author && isGuest(author) ? author : undefined);
    this.publish();
    if (!this.origin) this.questions.dismissAll();
    await Promise.all([
      this.#fromParts((part) => part.stop?.({ isClosing: false, author })),
      this.#runner.stop(author),
    ]);
    return undelivered;
  }

  whileIdle<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#runner.whileIdle(work).finally(() => this.publish());
  }

  async #choose(choices: Choices): Promise<void> {
    if (choices.model !== undefined && !this.hosting?.prefer) {
      refuseUnless(this.can.chooseModel);
      choices = { ...choices, model: (await this.modelChoice.choose(choices.model)).name };
    }
    this.prefer(choices);
    this.retryNow();
  }

  prefer(choices: Choices): void {
    this.hosting?.prefer?.(choices);
    // The model in the log stays one of Coppice's, which writes titles and commit messages.
    const given = definedOnly(this.hosting ? { mode: choices.mode } : choices);
    const before = this.journal.projection.choices;
    if (!isDeepStrictEqual({ ...before, ...given }, before))
      this.journal.set({ type: 'choice', ...given });
    this.publish();
  }

  async refreshModel(): Promise<void> {
    if (this.isRunning) return;
    if (!this.can.chooseModel) return this.hosting?.refresh?.();
    await this.modelChoice.resolve(this.journal.projection.choices.model).catch(() => undefined);
    this.publish();
  }

  async catchUp(): Promise<void> {
    const { log } = this.journal;
    await this.journal.catchUp();
    const isOpen = log.path !== null && log.branch.length > 0 && !log.isHeld && !this.isAtWork;
    this.#lockedByOther = isOpen && (await isRunElsewhere(log.path, this.journal.projection));
    this.publish();
  }

  async backgroundWorkEnded(): Promise<void> {
    if (this.#isClosed || unfinishedCheckpoints(this).length === 0) return;
    await this.whileIdle(() => catchUpWithJobs(this)).catch(() => undefined);
  }

  publish(): void {
    this.delegation.follow(this.parts.some((part) => part.isAtWork?.()));
    const [before, state] = [this.#published, this.#state()];
    this.#published = state;
    this.#runningSince = this.isAtWork ? (this.#runningSince ?? Date.now()) : null;
    const changes = changedFields(before, state);
    if (changes) this.feed.emit({ type: 'state', changes });
    this.changed.emit();
  }

  async close(): Promise<void> {
    const endBefore = this.journal.projection.lastEnd;
    const wasRunning = this.isRunning;
    this.#unfollowPlugins();
    if (!this.origin) this.questions.dismissAll();
    await Promise.all([
      this.delegation.close(),
      this.#fromParts((part) => part.stop?.({ isClosing: true })),
      this.#runner.close(),
    ]);
    this.#isClosed = true;
    await catchUpWithJobs(this, { isClosing: true });
    this.origin?.parent.children.delete(this);
    const isNewEnd = wasRunning && this.journal.projection.lastEnd !== endBefore;
    if (isNewEnd) await noteClosing(this.journal).catch(() => undefined);
    await this.journal.log.flush().catch(() => undefined);
    if (this.journal.log.path || this.origin) return;
    await rm(join(this.outputFolder, '..'), { recursive: true, force: true });
  }

  #fromParts<Result>(ask: (part: SessionPart) => Result) {
    return Promise.all(this.parts.map(ask));
  }

  #snapshot(): SessionEvent {
    this.publish();
    const { entries, earlier } = pageBefore(this.journal.log.branch);
    const page = { rows: rowsOf(entries, this.workspace.tools), earlier };
    return { type: 'snapshot', state: this.#published, page, ...this.feed.live() };
  }

  /** Notices from outside a run are shown but not kept. */
  #notify(text: Words, level: NoticeLevel): void {
    if (this.journal.isWritable) this.journal.append({ type: 'notice', level, text });
    else
      this.feed.emit({ type: 'rows', rows: [{ kind: 'notice', id: randomUUID(), level, text }] });
  }

  #status(): SessionStatus {
    const questions = this.origin ? [] : this.questions.waiting;
    const cards = [this.approvals, this.agentQuestions].map((each) => each.waitingFor(this));
    const waitsForUser = [...cards, questions].some(({ length }) => length > 0);
    if (this.isRunning)
      return waitsForUser || this.hosting?.state.program?.isAsking ? 'approval' : 'working';
    const { projection } = this.journal;
    if (projection.messages.length === 0 && !this.inbox.first) return 'idle';
    if (this.isAtWork && wasLeftDelegating(projection)) return 'done';
    return statusAtRest(projection, this.#lockedByOther);
  }

  #state(): SessionState {
    return stateOf(this, this.#status(), this.#reportedDamage);
  }
}
