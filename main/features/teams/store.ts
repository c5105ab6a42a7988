import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { Emitter, type Dispose } from '../../core/emitter';
import { CoppiceError, msg } from '../../core/text/phrase';
import { writeAtomically } from '../../platform/files/atomic-write';
import { withLock } from '../../platform/files/lock';
import { watchFolder } from '../../platform/files/watch-folder';
import type { TeamEvent } from './events';
import { lineOf, TeamJournal } from './journal';
import { checkText } from './mail';
import { newName, plainName } from './team';

const JOURNAL = /^[\w-]+\.jsonl$/;

/** The teams of one project, each in a journal of its own. */
export class TeamStore {
  /** A team has been deleted if there are no events. */
  readonly changed = new Emitter<{ journal: TeamJournal; events: TeamEvent[] }>();
  readonly #journals = new Map<string, TeamJournal>();
  readonly #inTurn = pLimit(1);
  #unwatch: Dispose | undefined;
  #isClosed = false;

  constructor(private readonly folder: string) {}

  /** As of the latest reading, oldest first. */
  get all(): TeamJournal[] {
    return [...this.#journals.values()]
      .filter(({ team }) => team.leadId !== '')
      .sort((a, b) => a.team.createdAt - b.team.createdAt);
  }

  get(name: string): TeamJournal {
    const found = this.all.find(({ team }) => team.name === plainName(name));
    if (found) return found;
    const names = this.all.map(({ team }) => team.name).join(', ');
    const hint = names ? msg`There are: ${names}.` : msg`This project has none.`;
    throw CoppiceError.notFound`There is no team "${name}". ${hint}`;
  }

  /** Never rejects: a folder that cannot be read must not stop the agents that have no team. */
  refresh(): Promise<unknown> {
    return this.#inTurn(() => this.#read());
  }

  async create(written: string, goal: string, leadId: string): Promise<TeamJournal> {
    const name = newName(written);
    const line = lineOf([{ type: 'created', name, goal: checkText(goal), leadId }]);
    await this.watch();
    return withLock(join(this.folder, 'names'), async () => {
      await this.refresh();
      for (const { team } of this.all) {
        if (team.leadId === leadId) throw CoppiceError.usage`You lead ${team.name}.`;
        if (team.name === name) throw CoppiceError.usage`There is a team ${name} already.`;
      }
      await writeAtomically(join(this.folder, `${randomUUID()}.jsonl`), line);
      await this.refresh();
      return this.get(name);
    });
  }

  async delete({ file }: TeamJournal): Promise<void> {
    await withLock(file, () => rm(file, { force: true }));
    await this.refresh();
  }

  /** From now on, what other processes do is heard of at once. */
  async watch(): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    if (!this.#isClosed)
      this.#unwatch ??= watchFolder(this.folder, JOURNAL, () => void this.refresh());
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#unwatch?.();
    await this.#inTurn(() => {});
  }

  async #read(): Promise<void> {
    const names = (await readdir(this.folder).catch(() => [])).filter((name) => JOURNAL.test(name));
    for (const [name, journal] of this.#journals) {
      if (names.includes(name)) continue;
      this.#journals.delete(name);
      this.changed.emit({ journal, events: [] });
    }
    for (const name of names.filter((each) => !this.#journals.has(each))) {
      const journal: TeamJournal = new TeamJournal(join(this.folder, name), (events) =>
        this.changed.emit({ journal, events }),
      );
      this.#journals.set(name, journal);
    }
    await Promise.allSettled([...this.#journals.values()].map((journal) => journal.refresh()));
  }
}
