import { CoppiceError } from '../../core/errors';
import { SessionLog } from '../../engine/log/log';
import type { AgentSession } from '../../engine/session/agent-session';
import { DEFAULTS } from '../../platform/config/schema';
import type { SubagentView } from './contract';
import { pathOf } from './logs';
import { PluginRuns } from './plugin-runs';
import { SubagentRecords, type SubagentRecord } from './records';
import { Reports } from './reports';
import { Slots } from './slots';
import { Subagent, type Assignment } from './subagent';

export type Brief = Pick<
  SubagentRecord,
  'agent' | 'description' | 'rowId' | 'isBackground' | 'isIsolated'
>;

const MOST_UNFINISHED = 50;
const MOST_SHOWN = 200;

/** The subagents of one session. */
export class Subagents {
  readonly records: SubagentRecords;
  readonly reports: Reports;
  readonly ofPlugins: PluginRuns;
  readonly #live = new Map<number, Subagent>();
  readonly #unsavedLogs = new Map<number, SessionLog>();
  readonly #viewsAtRest = new WeakMap<SubagentRecord, SubagentView>();
  readonly #slots = new Slots(() => this.settings.maxParallel);

  constructor(private readonly parent: AgentSession) {
    this.records = new SubagentRecords(parent.journal);
    this.reports = new Reports(parent, this);
    this.ofPlugins = new PluginRuns(parent);
  }

  get settings() {
    return { ...DEFAULTS.subagents, ...this.parent.workspace.configuration.settings.subagents };
  }

  get isAtWork(): boolean {
    return this.#live.size > 0 || this.ofPlugins.views.length > 0;
  }

  get views(): SubagentView[] {
    const shown = this.records.all.filter(
      ({ number }, index, all) => index >= all.length - MOST_SHOWN || this.#live.has(number),
    );
    return [...shown.map((record) => this.viewOf(record)), ...this.ofPlugins.views];
  }

  isLive(number: number): boolean {
    return this.#live.has(number);
  }

  get(number: number): SubagentRecord {
    const record = this.records.find(number);
    if (record) return record;
    const known = this.records.all.slice(-20).map((each) => each.number);
    const hint = known.length > 0 ? `There are: ${known.join(', ')}.` : 'None has been started.';
    throw new CoppiceError('not_found', `There is no task ${number}. ${hint}`);
  }

  start(brief: Brief, assignment: Assignment): Subagent {
    return this.#launch({ ...brief, number: this.records.nextNumber(), steps: 0 }, assignment);
  }

  /** Returns the new run, if the task had ended and goes on because of the message. */
  async message(number: number, text: string, author: string): Promise<Subagent | undefined> {
    if (!text.trim()) throw new CoppiceError('usage', 'The message is empty.');
    if (await this.#live.get(number)?.tell(text, author)) return undefined;
    const log = await this.logOf(this.get(number).number);
    const earlierReports = await this.reports.unheard(number);
    if (this.#live.has(number)) return this.message(number, text, author);
    if (!log) throw new CoppiceError('failed', `Task ${number} never began. Start a new one.`);
    const isBackground = this.settings.background;
    const record = { ...this.get(number), isBackground, earlierReports };
    return this.#launch(record, { text, author, log });
  }

  toBackground(number: number): void {
    if (!this.settings.background)
      throw new CoppiceError('usage', 'The setting "subagents.background" turns that off.');
    this.#live.get(this.get(number).number)?.toBackground();
  }

  async stop(number: number): Promise<void> {
    await this.#live.get(this.get(number).number)?.stop();
  }

  async stopAll(options?: { isInterrupted: boolean }): Promise<void> {
    const tasks = [...this.#live.values()].map((task) => task.stop(options));
    await Promise.all([...tasks, this.ofPlugins.stopAll()]);
  }

  async logOf(number: number): Promise<SessionLog | undefined> {
    const inMemory = this.#live.get(number)?.log ?? this.#unsavedLogs.get(number);
    const path = pathOf(this.parent, `${this.parent.id}.${number}`);
    return inMemory ?? (path ? SessionLog.open(path).catch(() => undefined) : undefined);
  }

  viewOf(record: SubagentRecord): SubagentView {
    const task = record.status === 'running' ? this.#live.get(record.number) : undefined;
    const known = !task && this.#viewsAtRest.get(record);
    if (known) return known;
    const { number, agent, description, isBackground, startedAt, status, worktree } = record;
    const run = task?.run;
    const view: SubagentView = {
      sessionId: `${this.parent.id}.${number}`,
      number,
      agent,
      description,
      rowId: record.rowId ?? null,
      status: status !== 'running' ? status : !task ? 'interrupted' : run ? 'running' : 'waiting',
      problem: record.problem ?? null,
      isBackground,
      mayGoToBackground: task !== undefined && !isBackground && this.settings.background,
      startedAt,
      endedAt: record.endedAt ?? null,
      stepCount: record.steps + (run?.stepCount ?? 0),
      latestSteps: run?.latestSteps ?? [],
      copyId: record.copyId ?? null,
      worktree: worktree ?? null,
    };
    if (!task) this.#viewsAtRest.set(record, view);
    return view;
  }

  #launch(
    before: Brief & Pick<SubagentRecord, 'number' | 'steps'>,
    assignment: Assignment,
  ): Subagent {
    if (this.#live.size >= MOST_UNFINISHED)
      throw new CoppiceError('failed', `${MOST_UNFINISHED} tasks are unfinished. Wait for some.`);
    const fresh = { problem: undefined, endedAt: undefined, isTold: false, startedAt: Date.now() };
    const record: SubagentRecord = { ...before, ...fresh, status: 'running' };
    const task = new Subagent(this.parent, record, assignment, this.#slots, ({ log }) => {
      if (log && !log.path) this.#unsavedLogs.set(record.number, log);
      this.#live.delete(record.number);
      this.reports.announce(task.record);
    });
    this.#live.set(record.number, task);
    this.records.save(record);
    this.parent.publish();
    return task;
  }
}
