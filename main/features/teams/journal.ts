import { basename } from 'node:path';
import pLimit from 'p-limit';
import { CoppiceError } from '../../core/text/phrase';
import { JsonlFile } from '../../platform/files/jsonl-file';
import { withLock } from '../../platform/files/lock';
import { JOURNAL_VERSION, journalLine, type TeamEvent } from './events';
import { Team } from './team';

/** One team's append-only file, which several processes may share. */
export class TeamJournal {
  readonly team: Team;
  readonly #lines: JsonlFile;
  readonly #inOrder = pLimit(1);

  /** `onEvents` hears of all that is read, whoever wrote it. */
  constructor(
    readonly file: string,
    private readonly onEvents: (events: TeamEvent[]) => void,
  ) {
    this.team = new Team(basename(file, '.jsonl'));
    // The mark keeps a line that lacked only its end from coming to life after a later change.
    this.#lines = new JsonlFile(file, '!\n');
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
      if (!(await this.#read())) throw CoppiceError.notFound`The team has been deleted.`;
      if (this.#lines.highestVersion > JOURNAL_VERSION)
        throw CoppiceError.failed`A newer Coppice has changed this team. Update this one.`;
      const events = decide(this.team);
      if (events.length === 0) return events;
      await this.#lines.append(recordOf(events));
      await this.#read();
      return events;
    };
    return this.#inOrder(() => withLock(this.file, change));
  }

  /** Returns whether the file is there. */
  async #read(): Promise<boolean> {
    const applied: TeamEvent[] = [];
    const isThere = await this.#lines.readNew((record) => {
      const { events = [], at = 0 } = journalLine.safeParse(record).data ?? {};
      for (const event of events) this.team.apply(event, at);
      applied.push(...events);
    });
    if (applied.length > 0) this.onEvents(applied);
    return isThere;
  }
}

const recordOf = (events: TeamEvent[]) => ({ version: JOURNAL_VERSION, at: Date.now(), events });

export const lineOf = (events: TeamEvent[]) => `${JSON.stringify(recordOf(events))}\n`;
