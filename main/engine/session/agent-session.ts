import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Reconnector } from '../../agents/coppice/reconnector';
import type { RunOptions, TurnHost } from '../../agents/coppice/turn';
import { Emitter, type Dispose } from '../../core/emitter';
import { CoppiceError } from '../../core/errors';
import { changedFields, definedOnly } from '../../core/json';
import type { Wait } from '../../core/models';
import type { Retry } from '../../core/reply';
import type { Choices, NoticeLevel, SessionHandle, SessionInfo } from '../../core/session-handle';
import { Subagents } from '../../features/subagents/subagents';
import { isCoordinator } from '../../features/teams/coordinator-state';
import { Restorer } from '../../features/undo/restorer';
import { DEFAULTS } from '../../platform/config/schema';
import { isLocked } from '../../platform/files/lock';
import type { Checkpoints } from '../checkpoints/checkpoints';
import { Journal } from '../log/journal';
import { CLOSED_KEY, endedByClosing } from '../log/listing';
import type { SessionLog } from '../log/log';
import type { SessionSummary } from '../workspace/contract';
import type { Workspace } from '../workspace/workspace';
import { Approvals } from './approvals';
import { checklistIn, goalIn } from './checklist';
import { Children, untilNewsOrRest } from './children';
import type { Draft, SessionEvent, SessionState, SessionStatus } from './contract';
import { Feed } from './feed';
import { handleOf } from './handle';
import { Inbox } from './inbox';
import { labelOf } from './labels';
import { ModelChoice } from './model-choice';
import { pageBefore, rowsOf } from './pages';
import { modeOf, type Origin } from './profile';
import { Questions } from './questions';
import { windowOf } from './real-window';
import { DAMAGE_KEY, Runner } from './runner';
import { statusAtRest } from './status';
import { summaryOf } from './summary';

const CLOSED_NOTE =
  'It was not the user who stopped you: Coppice was closed. Go on with that work.';

/** One conversation: what it can be asked to do, and the state that its watchers see. */
export class AgentSession implements TurnHost {
  readonly changed = new Emitter();
  readonly feed = new Feed();
  readonly inbox = new Inbox();
  readonly reconnector = new Reconnector();
  readonly journal: Journal;
  readonly approvals: Approvals;
  readonly questions: Questions;
  readonly children = new Children();
  readonly subagents: Subagents;
  readonly modelChoice: ModelChoice;
  readonly outputFolder: string;
  readonly handle: SessionHandle;
  readonly restorer: Restorer = new Restorer(this);
  readonly #runner: Runner;
  #options: RunOptions = {};
  readonly #unfollowPlugins: Dispose;
  #retry: SessionState['retry'] = null;
  #waiting: SessionState['waiting'] = null;
  #lockedByOther = false;
  #runningSince: number | null = null;
  /** The damaged lines that an earlier process has warned of. */
  readonly #reportedDamage: Set<number>;
  #published: SessionState;

  constructor(
    readonly id: string,
    readonly workspace: Workspace,
    readonly checkpoints: Checkpoints,
    log: SessionLog,
    readonly beforeRun: (signal: AbortSignal) => Promise<void>,
    readonly origin?: Origin,
  ) {
    const folder = log.path ? join(workspace.sessionsFolder, id) : join(tmpdir(), `coppice-${id}`);
    const isSubagent = origin !== undefined && origin.profile.kind !== 'member';
    this.outputFolder = isSubagent ? origin.parent.outputFolder : join(folder, 'output');
    this.journal = new Journal(log);
    const publish = () => this.publish();
    const publishAll = () => [this, ...this.children.all].forEach((each) => each.publish());
    const isUnattended = () => [this, ...this.children.all].some((each) => each.options.unattended);
    this.approvals = origin?.parent.approvals ?? new Approvals(this.journal, publishAll, workspace);
    this.questions = origin?.parent.questions ?? new Questions(isUnattended, publish);
    this.subagents = new Subagents(this);
    this.modelChoice = new ModelChoice(workspace);
    this.handle = handleOf(this);
    this.#reportedDamage = new Set(
      this.journal.projection.state.get(DAMAGE_KEY) as number[] | undefined,
    );
    this.#runner = new Runner(this, this.handle);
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
    return { unattended, maxRequests: profile.maxRequests, appendedPrompt: profile.system };
  }

  set options(options: RunOptions) {
    this.#options = options;
  }

  get isRunning(): boolean {
    return this.#runner.isRunning;
  }

  /** Its subagents count, which may go on between its runs. */
  get isAtWork(): boolean {
    return this.isRunning || this.subagents.isAtWork;
  }

  /** Whether dropping it from memory would lose nothing. */
  get isUnused(): boolean {
    const { log } = this.journal;
    const saved = log.path !== null && log.branch.length > 0;
    return (
      saved &&
      !this.isAtWork &&
      !this.children.isAtWork &&
      this.children.all.length === 0 &&
      this.inbox.isEmpty &&
      this.feed.events.size === 0
    );
  }

  get summary(): SessionSummary {
    // A job may ask, and a task work, while the agent is at rest. The list must say so, though
    // the composer is free.
    const [approval = null] = this.#ownApprovals();
    const own = this.subagents.isAtWork && !this.isRunning ? 'working' : this.#status();
    return summaryOf(this, approval ? 'approval' : own, approval, this.#runningSince);
  }

  subscribe(listener: (event: SessionEvent) => void): Dispose {
    listener(this.#snapshot());
    return this.feed.events.on(listener);
  }

  /** If no run can be started, rejects and keeps nothing: the sender still has the message. */
  async send(draft: Draft, author: string): Promise<'sent' | 'queued'> {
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

  async continue(): Promise<void> {
    const last = this.journal.projection.messages.at(-1);
    if (!last) throw new CoppiceError('usage', 'There is nothing to go on with. Send a message.');
    // A request may not end with the model's own words.
    const needsCue = last.role === 'assistant' && this.inbox.isEmpty && !this.isRunning;
    if (needsCue) this.inbox.notes.push('Go on.');
    const { notes } = this.inbox;
    const wasClosed = endedByClosing(this.journal.projection) && !this.isRunning;
    if (wasClosed && !notes.includes(CLOSED_NOTE)) notes.push(CLOSED_NOTE);
    await this.#runner.start();
  }

  /** Starts a run if a source has news, or lets the run that waits for some go on. */
  wake(): void {
    this.#runner.wake();
    this.publish();
  }

  /** Like `wake`, for a caller that knows of news. Rejects if no run can be started. */
  startForNews(): Promise<void> {
    return this.#runner.start();
  }

  linger(signal: AbortSignal): Promise<void> {
    // Nobody would be there to hear of them later.
    return this.options.unattended ? untilNewsOrRest(this, signal) : Promise.resolve();
  }

  /** Returns whether it has begun. A run that is under way does it before its next request. */
  async compact(focus: string): Promise<boolean> {
    this.inbox.compactionFocus = focus;
    if (this.isRunning) return false;
    await this.#runner.start({ onlyCompacts: true }).catch((error: unknown) => {
      this.inbox.compactionFocus = undefined;
      throw error;
    });
    return true;
  }

  /** Returns the messages that had not been delivered. With `author`, those of others stay. */
  async stop(author?: string): Promise<Draft[]> {
    const undelivered = this.inbox.takeAll(author);
    this.publish();
    if (!this.origin) this.questions.dismissAll();
    await Promise.all([this.#runner.stop(), this.subagents.stopAll()]);
    return undelivered;
  }

  whileIdle<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#runner.whileIdle(work).finally(() => this.publish());
  }

  async choose(choices: Choices): Promise<void> {
    if (choices.model !== undefined)
      this.modelChoice.use(await this.modelChoice.lookUp(choices.model));
    this.prefer(choices);
    this.reconnector.now();
  }

  /** Like `choose`, but a model that cannot be used is reported only when it is needed. */
  prefer(choices: Choices): void {
    const given = definedOnly(choices);
    const before = this.journal.projection.choices;
    if (!isDeepStrictEqual({ ...before, ...given }, before))
      this.journal.set({ type: 'choice', ...given });
    this.publish();
  }

  /** Finds out which model would answer. A problem becomes part of the state. */
  async refreshModel(): Promise<void> {
    if (this.isRunning) return;
    await this.modelChoice.resolve(this.journal.projection.choices.model).catch(() => undefined);
    this.publish();
  }

  /** Reads what another process has added to the log, and sees whether it is still at it. */
  async catchUp(): Promise<void> {
    const { log } = this.journal;
    await this.journal.catchUp();
    const unfinished = log.branch.length > 0 && !this.journal.projection.lastEnd && !log.isHeld;
    this.#lockedByOther = unfinished && log.path !== null && (await isLocked(log.path));
    this.publish();
  }

  showRetry(retry: Retry | undefined): void {
    if (!retry && !this.#retry) return;
    this.#retry = retry ? { ...retry, startedAt: Date.now() } : null;
    this.publish();
  }

  showWait(wait: Wait | undefined): void {
    const before = this.#waiting;
    if (!wait && !before) return;
    const since = before && before.phase === wait?.phase ? before.since : Date.now();
    this.#waiting = wait ? { phase: wait.phase, ahead: wait.ahead, since } : null;
    this.publish();
  }

  publish(): void {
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
    await Promise.all([this.subagents.stopAll({ isInterrupted: true }), this.#runner.close()]);
    await this.restorer.close();
    this.origin?.parent.children.delete(this);
    const isNewEnd = wasRunning && this.journal.projection.lastEnd !== endBefore;
    if (isNewEnd) await this.#noteClosing().catch(() => undefined);
    await this.journal.log.flush().catch(() => undefined);
    if (this.journal.log.path || this.origin) return;
    await rm(join(this.outputFolder, '..'), { recursive: true, force: true });
  }

  /** So that the next process takes the turn for interrupted, and not for stopped. */
  async #noteClosing(): Promise<void> {
    const end = this.journal.log.branch.findLast((entry) => entry.type === 'run_end');
    if (end?.cause !== 'aborted') return;
    await this.journal.hold();
    this.journal.append({ type: 'state', key: CLOSED_KEY, value: end.id });
    await this.journal.letGo();
  }

  #snapshot(): SessionEvent {
    this.publish();
    const { entries, earlier } = pageBefore(this.journal.log.branch);
    const page = { rows: rowsOf(entries, this.workspace.tools), earlier };
    return { type: 'snapshot', state: this.#published, page, ...this.feed.live() };
  }

  /** Notices from outside a run are shown but not kept. */
  notify(text: string, level: NoticeLevel): void {
    if (this.journal.isWritable) this.journal.append({ type: 'notice', level, text });
    else
      this.feed.emit({ type: 'rows', rows: [{ kind: 'notice', id: randomUUID(), level, text }] });
  }

  /** A member of its team has a place in the list of its own. */
  #ownApprovals(): SessionState['approvals'] {
    return this.approvals.waiting.filter(({ asker }) =>
      this.origin ? asker?.sessionId === this.id : !asker?.isMember,
    );
  }

  #status(): SessionStatus {
    const questions = this.origin ? [] : this.questions.waiting;
    const waitsForUser = this.#ownApprovals().length + questions.length > 0;
    if (this.isRunning) return waitsForUser ? 'approval' : 'working';
    const { projection } = this.journal;
    const cause = endedByClosing(projection) ? undefined : projection.lastEnd?.cause;
    return projection.messages.length === 0 ? 'idle' : statusAtRest(cause, this.#lockedByOther);
  }

  info(): SessionInfo {
    const { choices, title, usage, contextTokens } = this.journal.projection;
    const { settings } = this.workspace.configuration;
    const { model } = this.modelChoice;
    return {
      title: labelOf(this.journal.log).title ?? title,
      agent: this.origin?.profile.name,
      path: this.journal.log.path,
      model: choices.model ?? model?.name ?? settings.model,
      thinking: choices.thinking ?? settings.thinking ?? DEFAULTS.thinking,
      mode: this.origin
        ? modeOf(this.origin, choices.mode)
        : (choices.mode ?? settings.permissions?.mode ?? DEFAULTS.mode),
      usage,
      contextTokens,
      contextWindow: model && windowOf(model, this.journal.projection),
    };
  }

  #state(): SessionState {
    const { projectId, cwd, configuration, registry } = this.workspace;
    const { model = null, contextWindow = null, ...info } = this.info();
    const { damagedLines, path } = this.journal.log;
    const damage = [...damagedLines]
      .filter((line) => !this.#reportedDamage.has(line))
      .map((line) => `${path}:${line} is damaged, and was passed over.`);
    return {
      ...info,
      id: this.id,
      projectId,
      cwd,
      status: this.#status(),
      model,
      modelProblem: this.modelChoice.problem ?? null,
      contextWindow,
      queue: this.inbox.queue,
      approvals: this.origin ? this.#ownApprovals() : this.approvals.waiting,
      questions: this.origin ? [] : this.questions.waiting,
      statusItems: [...registry.statuses.texts, ...this.questions.statuses],
      retry: this.#retry,
      waiting: this.#waiting,
      warnings: [...configuration.warnings, ...registry.warnings.texts, ...damage.slice(0, 3)],
      checklist: checklistIn(this.journal.projection),
      goal: goalIn(this.journal.projection),
      subagents: this.subagents.views,
      isCoordinator: isCoordinator(this),
    };
  }
}
