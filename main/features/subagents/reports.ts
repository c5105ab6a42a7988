import { noteMessage } from '../../core/messages';
import { msg } from '../../core/text/phrase';
import { withoutNoteTags } from '../../engine/log/message-parts';
import { SavedOutput } from '../../engine/log/saved-output';
import type { NewsSource } from '../../engine/session/inbox';
import { resultLimitFor } from '../../engine/session/real-window';
import type { Session } from '../../engine/session/session';
import { Wakings } from '../../engine/session/wakings';
import { headline, reportOn, REPORTS_PREAMBLE } from './prompts';
import type { SubagentRecord } from './records';
import type { Subagents } from './subagents';

/** Without a limit, an agent that answers each report with a new subagent would never rest. */
const MOST_WAKINGS = 25;
const SHORTEST_REPORT = 1500;

/** Tells the parent's model how its subagents ended, once each. */
export class Reports implements NewsSource {
  /** The subagents whose report is the result of a call, which may not be in the log yet. */
  readonly #handedOver = new Set<SubagentRecord>();
  readonly #wakings: Wakings;

  constructor(
    private readonly parent: Session,
    private readonly subagents: Subagents,
  ) {
    this.#wakings = new Wakings(parent.journal, MOST_WAKINGS);
  }

  /** Of a subagent that was stopped, the model hears only with a request that is made anyway. */
  hasNews(): boolean {
    return this.#untold.some(({ status }) => status === 'done' || status === 'failed');
  }

  async text(number: number): Promise<string> {
    const log = await this.subagents.numberedLog(number);
    const record = this.subagents.get(number);
    const latest = await reportOn(this.subagents.viewOf(record), log);
    return [record.earlierReports, latest].filter(Boolean).join('\n\n');
  }

  /** What a subagent that goes on has said, and the parent has not heard. */
  async unheard(number: number): Promise<string | undefined> {
    const text = await this.text(number);
    return this.#untold.some((record) => record.number === number) ? text : undefined;
  }

  /** For the result of a call. */
  async handOver(number: number): Promise<string> {
    const [record, isLive] = [this.subagents.get(number), this.subagents.isLive(number)];
    const text = await this.text(number);
    if (!isLive && !record.isTold) this.#handedOver.add(record);
    return text;
  }

  /** Once the results of the calls are in the log. */
  confirm(): void {
    for (const record of this.#handedOver) this.#markTold(record);
    this.#handedOver.clear();
  }

  /** A subagent has ended. Wakes a parent that had finished its turn. */
  announce(record: SubagentRecord): void {
    const { parent } = this;
    const isResting = !parent.isRunning && parent.journal.projection.lastEnd?.cause === 'done';
    if (isResting && this.hasNews()) {
      if (this.#wakings.areUsedUp) {
        const text = msg`Task ${record.number} has ended. Tasks have woken the agent ${MOST_WAKINGS} times in a row, so its report waits for your next message.`;
        parent.handle.notify(text, 'warning');
      } else {
        this.#wakings.add();
        parent.wake();
      }
    }
    parent.publish();
  }

  async deliver(): Promise<void> {
    const { journal, outputFolder, modelChoice } = this.parent;
    this.confirm();
    const untold = this.#untold;
    for (const record of untold) {
      const share = modelChoice.model ? resultLimitFor(modelChoice.model) / untold.length : 0;
      const output = new SavedOutput(outputFolder, Math.max(SHORTEST_REPORT, Math.floor(share)));
      await output.write(await this.text(record.number));
      const note = `${REPORTS_PREAMBLE}\n${withoutNoteTags(await output.finish())}`;
      const text = msg`${headline(this.subagents.viewOf(record))} The agent has its report.`;
      journal.append({ type: 'notice', level: 'info', text });
      journal.append({ type: 'message', message: noteMessage(note) });
      this.#markTold(record);
    }
  }

  get #untold(): SubagentRecord[] {
    return this.subagents.records.all.filter(
      (record) =>
        !record.isTold && !this.subagents.isLive(record.number) && !this.#handedOver.has(record),
    );
  }

  #markTold(record: SubagentRecord): void {
    const { records } = this.subagents;
    // A message may have set it going again meanwhile.
    if (records.find(record.number) === record)
      records.save({ ...record, isTold: true, earlierReports: undefined });
  }
}
