import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { CoppiceError, ignoreMissing } from '../../core/errors';
import { parseObject } from '../../core/json';
import { inTurn } from '../../platform/files/in-turn';
import { JOURNAL_VERSION, journalLine, type TeamEvent } from './events';
import { Team } from './team';

const NEWLINE = 0x0a;

/** One team's append-only file, which several processes may share. */
export class TeamJournal {
  readonly team: Team;
  #bytesRead = 0;
  #hasTornEnd = false;
  #isFromLaterRelease = false;
  #last: Promise<unknown> = Promise.resolve();

  /** `onEvents` hears of all that is read, whoever wrote it. */
  constructor(
    readonly file: string,
    private readonly onEvents: (events: TeamEvent[]) => void,
  ) {
    this.team = new Team(basename(file, '.jsonl'));
  }

  refresh(): Promise<unknown> {
    return this.#inOrder(() => this.#read());
  }

  /**
   * `decide` sees the team as it is while nobody else can change it, which is why one claim wins.
   * If it throws, nothing is written. Returns once the events are on the disk.
   */
  change(decide: (team: Team) => TeamEvent[]): Promise<TeamEvent[]> {
    const change = async () => {
      if (!(await this.#read())) throw new CoppiceError('not_found', 'The team has been deleted.');
      if (this.#isFromLaterRelease)
        throw new CoppiceError('failed', 'A newer Coppice has changed this team. Update this one.');
      const events = decide(this.team);
      if (events.length > 0) await this.#append(events);
      return events;
    };
    return this.#inOrder(() => inTurn(this.file, change));
  }

  #inOrder<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#last.then(work);
    this.#last = done.catch(() => undefined);
    return done;
  }

  async #append(events: TeamEvent[]): Promise<void> {
    const file = await open(this.file, 'a');
    try {
      // The mark keeps a line that lacked only its end from coming to life after this change.
      await file.appendFile((this.#hasTornEnd ? '!\n' : '') + lineOf(events));
      await file.sync();
    } finally {
      await file.close();
    }
    await this.#read();
  }

  /** Returns whether the file is there. */
  async #read(): Promise<boolean> {
    const file = await open(this.file).catch(ignoreMissing);
    if (!file) return false;
    try {
      const buffer = Buffer.alloc(Math.max(0, (await file.stat()).size - this.#bytesRead));
      const { bytesRead } = await file.read(buffer, 0, buffer.length, this.#bytesRead);
      const whole = buffer.subarray(0, bytesRead).lastIndexOf(NEWLINE) + 1;
      this.#bytesRead += whole;
      this.#hasTornEnd = whole < bytesRead;
      const lines = buffer.toString('utf8', 0, whole).split('\n');
      const events = lines.flatMap((line) => this.#apply(line));
      if (events.length > 0) this.onEvents(events);
      return true;
    } finally {
      await file.close();
    }
  }

  /** A damaged line is passed over. */
  #apply(text: string): TeamEvent[] {
    const parsed = parseObject(text);
    if (Number(parsed?.version) > JOURNAL_VERSION) this.#isFromLaterRelease = true;
    const { events = [], at = 0 } = journalLine.safeParse(parsed).data ?? {};
    for (const event of events) this.team.apply(event, at);
    return events;
  }
}

export function lineOf(events: TeamEvent[]): string {
  return `${JSON.stringify({ version: JOURNAL_VERSION, at: Date.now(), events })}\n`;
}
