import { tellOfChanges } from '../../agents/coppice/resumption';
import { Turn, type TurnHost } from '../../agents/coppice/turn';
import { CoppiceError, messageOf } from '../../core/errors';
import type { HookContext } from '../../core/hooks';
import type { RunEnd } from '../../core/loop';
import type { Model } from '../../core/models';
import type { SessionHandle } from '../../core/session-handle';
import { untilAborted } from '../../core/timing';
import { refuseUnknownTools } from '../permissions/unknown-tools';
import { existingFolder } from '../workspace/projects';
import { catchUp, catchUpWithJobs } from './checkpointing/unfinished';

export const DAMAGE_KEY = 'coppice.damagedLines';

const PATIENCE_MS = { headless: 60_000, window: 2000 };

export function pluginsReady({ workspace, options }: TurnHost, signal?: AbortSignal) {
  return workspace.registry.ready(PATIENCE_MS[options.unattended ? 'headless' : 'window'], signal);
}

/** Starts, stops and winds up a session's runs, one at a time. */
export class Runner {
  #stopper: AbortController | undefined;
  #finished = Promise.resolve();
  #hasStarted = false;
  #isClosed = false;
  #idleWork: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly host: TurnHost,
    private readonly session: SessionHandle,
  ) {
    host.inbox.keepIn(host.journal);
  }

  get isRunning(): boolean {
    return this.#stopper !== undefined;
  }

  /** Resolves once the run is under way. If it cannot be, rejects with nothing logged. */
  async start({ onlyCompacts = false } = {}): Promise<void> {
    if (this.#stopper) throw new CoppiceError('usage', 'The agent is already working.');
    const { signal } = (this.#stopper = new AbortController());
    this.host.publish();
    const prepared = this.#prepare(signal);
    this.#finished = prepared.then(
      (model) => this.#drive(model, { session: this.session, signal }, onlyCompacts),
      () => this.#finish(signal.aborted ? { cause: 'aborted' } : undefined),
    );
    await prepared.catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  }

  /** Starts a run for the news that has come, unless one is under way. */
  wake(): void {
    if (this.#stopper || this.#isClosed || !this.host.inbox.hasNews) return;
    this.start().catch((error: unknown) => this.session.notify(messageOf(error), 'error'));
  }

  /** Resolves when the run has wound up. */
  stop(): Promise<void> {
    this.#stopper?.abort();
    return this.#finished;
  }

  /** Runs `work` with the log held. A run that is asked for meanwhile waits for it. */
  async whileIdle<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#stopper) throw new CoppiceError('usage', 'The agent is working. Stop it first.');
    const { journal, subagents } = this.host;
    if (subagents.isAtWork)
      throw new CoppiceError('usage', 'A subagent is working. Stop it first.');
    const done = this.#idleWork.then(async () => {
      await journal.hold();
      return work().finally(() => journal.letGo());
    });
    this.#idleWork = done.catch(() => undefined);
    return done;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.stop(), this.#idleWork]);
    if (!this.#hasStarted) return;
    const context = { session: this.session, signal: AbortSignal.timeout(5000) };
    await this.host.workspace.registry.hooks.run('session_end', {}, context);
  }

  async #prepare(signal: AbortSignal): Promise<Model> {
    const { workspace, journal, modelChoice } = this.host;
    await this.#idleWork;
    await this.host.beforeRun(signal);
    await existingFolder(workspace.cwd);
    const model = await untilAborted(modelChoice.resolve(journal.projection.choices.model), signal);
    await pluginsReady(this.host, signal);
    refuseUnknownTools(workspace);
    signal.throwIfAborted();
    await journal.hold();
    return model;
  }

  async #drive(model: Model, context: HookContext, onlyCompacts: boolean): Promise<void> {
    const { workspace, journal, inbox } = this.host;
    this.host.checkpoints.beginTurn();
    // What has happened so far belongs to the turn before. What cannot be found out now stays open.
    await catchUp(this.host).catch(() => undefined);
    const isSubagent = this.session.parent !== undefined;
    if (!onlyCompacts && !isSubagent)
      tellOfChanges(journal.projection, model, this.session, !this.#hasStarted);
    if (!this.#hasStarted && !isSubagent) {
      this.#hasStarted = true;
      const damaged = [...journal.log.damagedLines];
      if (damaged.length > 0) journal.append({ type: 'state', key: DAMAGE_KEY, value: damaged });
      const resumed = journal.projection.messages.length > 0;
      await workspace.registry.hooks.run('session_start', { resumed }, context);
    }
    const turn = new Turn(this.host, model, context);
    let end = await (onlyCompacts ? turn.compact() : turn.run());
    await catchUpWithJobs(this.host);
    try {
      await journal.letGo();
    } catch (error) {
      end = { cause: 'error', error: messageOf(error) };
      if (journal.projection.lastEnd?.error !== end.error)
        this.session.notify(messageOf(error), 'error');
    }
    if (end.cause !== 'done' || !(inbox.first || inbox.hasNews)) return this.#finish(end);

    // A message or a report came while the log was being closed.
    this.#stopper = undefined;
    void this.start().catch((error: unknown) => {
      this.host.feed.emit({ type: 'run_end', end: { cause: 'error', error: messageOf(error) } });
    });
  }

  #finish(end: RunEnd | undefined): void {
    this.#stopper = undefined;
    this.host.publish();
    if (end) this.host.feed.emit({ type: 'run_end', end });
  }
}
