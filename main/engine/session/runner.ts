import pLimit from 'p-limit';
import type { RunEnd } from '../../core/loop';
import { CoppiceError, msg, wordsOf } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import { refuseUnknownTools } from '../permissions/unknown-tools';
import { existingFolder } from '../workspace/projects';
import type { Agent } from './agent';
import { catchUp, catchUpWithJobs } from './checkpointing/unfinished';
import { naming } from './delivery';
import { Run, type RunHost } from './run';
import type { Session } from './session';

export const DAMAGE_KEY = 'coppice.damagedLines';

const HOUR_MS = 3_600_000;
const LONG_PAUSE_HOURS = 6;
const STOPPED_NOTE = 'The user stopped you here. Do not resume that work unless asked to.';
const PATIENCE_MS = { headless: 60_000, window: 2000 };

/** `beforeWaiting` is to be called before a wait that may take minutes, or outlast the process. */
export type BeforeRun = (signal: AbortSignal, beforeWaiting: () => Promise<void>) => Promise<void>;

export function pluginsReady({ workspace, options }: Session, signal?: AbortSignal) {
  return workspace.registry.ready(PATIENCE_MS[options.unattended ? 'headless' : 'window'], signal);
}

/** Starts, stops and winds up a session's runs, one at a time. */
export class Runner {
  #stopper: AbortController | undefined;
  #stoppedBy: string | undefined;
  #finished = Promise.resolve();
  #hasStarted = false;
  #isClosed = false;
  readonly #idleWork = pLimit(1);

  constructor(
    private readonly host: RunHost,
    private readonly agent: Agent,
    private readonly beforeRun: BeforeRun,
  ) {}

  get isRunning(): boolean {
    return this.#stopper !== undefined;
  }

  /**
   * Resolves once the run is under way, or its message is safe in the queue. If neither can be,
   * rejects with nothing logged.
   */
  async start({ onlyCompacts = false } = {}): Promise<void> {
    if (this.#stopper) throw CoppiceError.usage`The agent is already working.`;
    const { signal } = (this.#stopper = new AbortController());
    this.host.publish();
    let isKept = false;
    let onKept = () => {};
    const kept = new Promise<void>((resolve) => (onKept = resolve));
    const prepare = async () => {
      await this.#idleWork(() => {});
      await this.beforeRun(signal, async () => {
        isKept = await this.#keepMessages();
        if (isKept) onKept();
      });
      // The user has taken the message back meanwhile.
      if (isKept && !this.host.inbox.first) this.#stopper?.abort();
      await this.#prepare(signal).catch((error: unknown) => {
        // The sender has had their answer, and would not hear of this.
        if (isKept && !signal.aborted) this.host.handle.notify(wordsOf(error), 'error');
        throw error;
      });
    };
    const prepared = prepare();
    this.#finished = prepared.then(
      () => this.#drive(new Run(this.host, signal), onlyCompacts),
      (error: unknown) =>
        this.#finish(isKept || signal.aborted ? endOf({ signal })(error) : undefined),
    );
    await Promise.race([kept, prepared]).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  }

  /** Starts a run for the news that has come, unless one is under way. */
  wake(): void {
    if (this.#stopper || this.#isClosed || !this.host.hasNews) return;
    this.start().catch((error: unknown) => this.host.handle.notify(wordsOf(error), 'error'));
  }

  /** Resolves when the run has wound up. */
  stop(author?: string): Promise<void> {
    if (!this.#stopper?.signal.aborted) this.#stoppedBy = author;
    this.#stopper?.abort();
    return this.#finished;
  }

  /** Runs `work` with the log held. A run that is asked for meanwhile waits for it. */
  async whileIdle<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#stopper) throw CoppiceError.usage`The agent is working. Stop it first.`;
    const { journal, isAtWork } = this.host;
    if (isAtWork) throw CoppiceError.usage`A subagent is working. Stop it first.`;
    return this.#idleWork(async () => {
      await journal.hold();
      return work().finally(() => journal.letGo());
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.stop(), this.#idleWork(() => {})]);
    await this.agent.close?.().catch(() => undefined);
    if (!this.#hasStarted) return;
    const context = { session: this.host.handle, signal: AbortSignal.timeout(5000) };
    await this.host.workspace.registry.hooks.run('session_end', {}, context);
  }

  /** Only a person comes back to a message that waits. Returns whether there is one. */
  async #keepMessages(): Promise<boolean> {
    const { inbox, journal, options, origin } = this.host;
    if (!inbox.first || options.unattended || origin) return false;
    const named = journal.projection.title ? undefined : await naming(this.host, inbox.first.text);
    await journal.hold();
    if (named) journal.append({ type: 'title', ...named });
    inbox.keepStarter();
    await journal.letGo();
    return true;
  }

  async #prepare(signal: AbortSignal): Promise<void> {
    const { workspace, journal } = this.host;
    await existingFolder(workspace.cwd);
    await untilAborted(this.agent.prepare(signal), signal);
    await pluginsReady(this.host, signal);
    refuseUnknownTools(workspace);
    signal.throwIfAborted();
    await journal.hold();
  }

  async #drive(run: Run, onlyCompacts: boolean): Promise<void> {
    const { workspace, journal, inbox, origin } = this.host;
    this.host.checkpoints.beginTurn();
    // What has happened so far belongs to the turn before. What cannot be found out now stays open.
    await catchUp(this.host).catch(() => undefined);
    if (!onlyCompacts && !origin) tellOfPause(this.host);
    if (!this.#hasStarted && !origin) {
      this.#hasStarted = true;
      const damaged = [...journal.log.damagedLines];
      if (damaged.length > 0) journal.append({ type: 'state', key: DAMAGE_KEY, value: damaged });
      const resumed = journal.projection.messages.length > 0;
      await workspace.registry.hooks.run('session_start', { resumed }, run.context);
    }
    const compaction = onlyCompacts ? this.agent.compact?.(run).catch(endOf(run)) : undefined;
    let end = await (compaction ?? this.#turn(run));
    await catchUpWithJobs(this.host);
    try {
      await journal.letGo();
    } catch (error) {
      end = { cause: 'error', error: wordsOf(error) };
      if (String(journal.projection.lastEnd?.error) !== String(end.error))
        this.host.handle.notify(wordsOf(error), 'error');
    }
    if (end.cause !== 'done' || !(inbox.first || this.host.hasNews)) return this.#finish(end);

    // A message or a report came while the log was being closed.
    this.#stopper = undefined;
    void this.start().catch((error: unknown) => {
      this.host.feed.emit({ type: 'run_end', end: { cause: 'error', error: wordsOf(error) } });
    });
  }

  async #turn(run: Run): Promise<RunEnd> {
    const { journal } = this.host;
    const messagesBefore = journal.projection.messageCount;
    let end = await this.agent.run(run).catch(endOf(run));
    // With the message still waiting, one run would follow the other without end.
    if (end.cause === 'done' && !run.hasTakenMessages) {
      await run.takeMessages().catch(() => undefined);
      end = { cause: 'error', error: msg`The agent ended without reading the message.` };
    }
    const wasStopped = end.cause === 'aborted' && journal.projection.messageCount > messagesBefore;
    run.windUp(wasStopped ? STOPPED_NOTE : undefined);
    this.host.delegation.note();
    const author = run.signal.aborted && end.cause === 'aborted' ? this.#stoppedBy : undefined;
    if (journal.projection.messages.length > 0) journal.append({ type: 'run_end', ...end, author });
    return end;
  }

  #finish(end: RunEnd | undefined): void {
    this.#stopper = undefined;
    this.host.publish();
    if (end) this.host.feed.emit({ type: 'run_end', end });
  }
}

function tellOfPause({ journal: { projection }, handle }: Session): void {
  const hours = Math.floor((Date.now() - projection.updatedAt) / HOUR_MS);
  if (projection.messages.length === 0 || hours < LONG_PAUSE_HOURS) return;
  const pause = hours < 48 ? `${hours} hours` : `${Math.floor(hours / 24)} days`;
  handle.inject(
    `${pause} have passed since the last turn. Files, branches and processes may have changed.`,
  );
}

function endOf({ signal }: Pick<Run, 'signal'>) {
  return (error: unknown): RunEnd =>
    signal.aborted ? { cause: 'aborted' } : { cause: 'error', error: wordsOf(error) };
}
