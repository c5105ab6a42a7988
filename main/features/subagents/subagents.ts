import pLimit from 'p-limit';
import type { SessionHandle } from '../../core/session-handle';
import type { SubagentOrder, SubagentReport } from '../../core/subagents';
import { CoppiceError, msg } from '../../core/text/phrase';
import type { SessionLog } from '../../engine/log/log';
import type { Session, SessionPart } from '../../engine/session/session';
import type { SubagentView } from '../../engine/session/transcript';
import { DEFAULTS } from '../../platform/config/schema';
import { savedLog } from './logs';
import { PluginRuns } from './plugin-runs';
import { SUBAGENT_KEY, SubagentRecords, type SubagentRecord } from './records';
import { Reports } from './reports';
import { Subagent, type Assignment, type Needs } from './subagent';

type Brief = Pick<
  SubagentRecord,
  'agent' | 'description' | 'rowId' | 'isBackground' | 'isIsolated'
>;

const MOST_UNFINISHED = 50;
const MOST_SHOWN = 200;

/** The subagents of the session that has this handle. */
export type SubagentsOf = (session: SessionHandle) => Subagents;

/** The subagents of one session. */
export class Subagents implements SessionPart {
  readonly records: SubagentRecords;
  readonly news: Reports;
  readonly uncopiedKeys = [SUBAGENT_KEY];
  readonly ofPlugins: PluginRuns;
  readonly #live = new Map<number, Subagent>();
  readonly #unsavedLogs = new Map<number, SessionLog>();
  readonly #viewsAtRest = new WeakMap<SubagentRecord, SubagentView>();
  readonly #slots = pLimit(1);

  constructor(
    readonly parent: Session,
    private readonly needs: Needs,
  ) {
    this.records = new SubagentRecords(parent.journal);
    this.news = new Reports(parent, this);
    this.ofPlugins = new PluginRuns(parent, needs.sessions);
  }

  get settings() {
    return { ...DEFAULTS.subagents, ...this.parent.workspace.configuration.settings.subagents };
  }

  state() {
    return { subagents: this.views };
  }

  isAtWork(): boolean {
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
    const hint =
      known.length > 0 ? msg`There are: ${known.join(', ')}.` : msg`None has been started.`;
    throw CoppiceError.notFound`There is no task ${number}. ${hint}`;
  }

  start(brief: Brief, assignment: Assignment): Subagent {
    return this.#launch({ ...brief, number: this.records.nextNumber(), steps: 0 }, assignment);
  }

  /** Returns the new run, if the subagent had ended and goes on because of the message. */
  async message(number: number, text: string, author: string): Promise<Subagent | undefined> {
    if (!text.trim()) throw CoppiceError.usage`The message is empty.`;
    if (await this.#live.get(number)?.tell(text, author)) return undefined;
    const log = await this.numberedLog(this.get(number).number);
    const earlierReports = await this.news.unheard(number);
    if (this.#live.has(number)) return this.message(number, text, author);
    if (!log) throw CoppiceError.failed`Task ${number} never began. Start a new one.`;
    const isBackground = this.settings.background;
    const record = { ...this.get(number), isBackground, earlierReports };
    return this.#launch(record, { text, author, log });
  }

  toBackground(number: number, author: string): void {
    if (!this.settings.background)
      throw CoppiceError.usage`The setting "subagents.background" turns that off.`;
    this.#live.get(this.get(number).number)?.toBackground(author);
  }

  async stopOne(number: number, author?: string): Promise<void> {
    await this.#live.get(this.get(number).number)?.stop({ author });
  }

  async stop(how: { isClosing: boolean; author?: string }): Promise<void> {
    const stopping = [...this.#live.values()].map((each) => each.stop(how));
    await Promise.all([...stopping, this.ofPlugins.stopAll(how.author)]);
  }

  runSubagent(order: SubagentOrder): Promise<SubagentReport> {
    return this.ofPlugins.run(order);
  }

  logOf(childId: string): Promise<SessionLog | undefined> {
    const number = Number(childId.slice(this.parent.id.length + 1));
    return Number.isNaN(number) ? this.ofPlugins.logOf(childId) : this.numberedLog(number);
  }

  async numberedLog(number: number): Promise<SessionLog | undefined> {
    const inMemory = this.#live.get(number)?.log ?? this.#unsavedLogs.get(number);
    return inMemory ?? savedLog(this.parent, `${this.parent.id}.${number}`);
  }

  viewOf(record: SubagentRecord): SubagentView {
    const subagent = record.status === 'running' ? this.#live.get(record.number) : undefined;
    const known = !subagent && this.#viewsAtRest.get(record);
    if (known) return known;
    const { number, agent, description, isBackground, startedAt, status, worktree } = record;
    const run = subagent?.run;
    const view: SubagentView = {
      sessionId: `${this.parent.id}.${number}`,
      number,
      agent,
      description,
      rowId: record.rowId ?? null,
      status:
        status !== 'running' ? status : !subagent ? 'interrupted' : run ? 'running' : 'waiting',
      problem: record.problem ?? null,
      isBackground,
      mayGoToBackground: subagent !== undefined && !isBackground && this.settings.background,
      startedAt,
      endedAt: record.endedAt ?? null,
      stepCount: record.steps + (run?.stepCount ?? 0),
      latestSteps: run?.latestSteps ?? [],
      copyId: record.copyId ?? null,
      worktree: worktree ?? null,
    };
    if (!subagent) this.#viewsAtRest.set(record, view);
    return view;
  }

  #launch(before: Brief & { number: number; steps: number }, assignment: Assignment): Subagent {
    if (this.#live.size >= MOST_UNFINISHED)
      throw CoppiceError.failed`${MOST_UNFINISHED} tasks are unfinished. Wait for some.`;
    const fresh = { problem: undefined, endedAt: undefined, isTold: false, startedAt: Date.now() };
    const record: SubagentRecord = { ...before, ...fresh, status: 'running' };
    this.#slots.concurrency = this.settings.maxParallel;
    const place = { ...this.needs, parent: this.parent, records: this.records, slots: this.#slots };
    const subagent = new Subagent(place, record, assignment, ({ log }) => {
      if (log && !log.path) this.#unsavedLogs.set(record.number, log);
      this.#live.delete(record.number);
      this.#slots.concurrency = this.settings.maxParallel;
      this.news.announce(subagent.record);
    });
    this.#live.set(record.number, subagent);
    this.records.save(record);
    this.parent.publish();
    return subagent;
  }
}
