// Reads what a project's worktrees add to their agents' standings.
import pLimit from 'p-limit';
import { Emitter, type Dispose } from '../../core/emitter';
import { Coalescer } from '../../core/timing';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { inBatches, isThere } from '../../platform/files/entries';
import { findLayout, operationsIn } from '../../platform/git/layout';
import type { ChecksOf } from '../checks';
import { followLandings, isUnderWay, LandedWorks, unresolvedIn, type QueueOf } from '../landing';
import type { RacesOf } from '../race';
import type { Measured, ProjectWorktrees, Repositories, Repository } from '../worktrees';
import type { Work } from './standing';

export interface Needs {
  repositories: Repositories;
  checksOf: ChecksOf;
  queueOf: QueueOf;
  racesOf: RacesOf;
}

export type WorkIn = Work & { worktree: Worktree };

const SETTLE_MS = 10;

export class ProjectWork {
  /** `undefined` until it could be read for those who watch now. */
  latest: WorkIn[] | undefined;
  readonly #changed = new Emitter();
  readonly #reader = new Coalescer(SETTLE_MS, () => this.#readInTurn());
  readonly #inTurn = pLimit(1);
  readonly #landed: LandedWorks;

  #watching: Promise<Dispose[]> | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly needs: Needs,
  ) {
    this.#landed = new LandedWorks(needs.queueOf(repository).landings);
  }

  get isWatched(): boolean {
    return this.#changed.size > 0;
  }

  watch(listener: () => void): Dispose {
    const stop = this.#changed.on(listener);
    this.#watching ??= this.#startWatching();
    return () => {
      stop();
      if (!this.isWatched) this.close();
    };
  }

  /** Resolves once `latest` is true to the records, and to that worktree's files, as they are now. */
  async catchUp(name?: string): Promise<void> {
    await this.repository.progress.catchUp(name);
    await this.#readInTurn();
  }

  close(): void {
    void this.#watching?.then((stops) => stops.forEach((stop) => stop()));
    this.#reader.cancel();
    this.#watching = this.latest = undefined;
  }

  async #startWatching(): Promise<Dispose[]> {
    const { repository, needs } = this;
    const read = () => this.#reader.request();
    const stops = [
      repository.progress.on(read),
      needs.checksOf(repository).changed.on(read),
      needs.racesOf(repository).changed.on(read),
    ];
    return [...stops, await followLandings(needs.queueOf(repository), read).catch(() => () => {})];
  }

  /** What cannot be read now is read with the next change. */
  #readInTurn(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.isWatched) return;
      const read = await this.#read().catch(() => this.latest);
      if (!this.isWatched) return;
      this.latest = read;
      this.#changed.emit();
    });
  }

  async #read(): Promise<WorkIn[]> {
    const { repository, needs } = this;
    const { progress, worktrees } = repository;
    const landings = await needs.queueOf(repository).landings.views();
    const landingOf = ({ name }: Worktree) => landings.find((each) => each.name === name);
    // A landing commits the files and moves the base, so its end needs a new measure.
    const hasEnded = ({ worktree, landing }: WorkIn) =>
      landingOf(worktree)?.at !== landing?.at && !isUnderWay(landingOf(worktree));
    if (!progress.isWatching || this.latest?.some(hasEnded)) await progress.catchUp();

    const measured = progress.latest;
    const [races, checks] = await Promise.all([
      needs.racesOf(repository).records.list(),
      // Settings that cannot be read are reported by the sessions.
      needs
        .checksOf(repository)
        .viewsOf(measured)
        .catch(() => []),
    ]);

    const landed = await this.#landed.among(measured, landings);
    return inBatches(measured, async (each): Promise<WorkIn> => {
      const { worktree } = each;

      return {
        worktree,
        setUp: await setUpOf(worktrees, worktree),
        progress: each.progress,
        check: checks.find(({ name }) => name === worktree.name),
        landing: landingOf(worktree),
        hasConflicts: await this.#hasConflicts(each).catch(() => false),
        reached: landed.find(({ name }) => name === worktree.name),
        isQueued: needs.queueOf(repository).has(worktree.name),
        isInRace: races.some(({ id }) => id === worktree.race),
      };
    });
  }

  async #hasConflicts({ worktree, progress }: Measured): Promise<boolean> {
    const layout = progress && (await findLayout(worktree.path));
    if (!progress || !layout || !(await operationsIn(layout.gitFolder)).includes('merge'))
      return false;
    const git = this.repository.worktrees.store.git.at(worktree.path);
    return (await unresolvedIn(git, progress.commit)).length > 0;
  }
}

async function setUpOf(worktrees: ProjectWorktrees, known: Worktree): Promise<Work['setUp']> {
  if (known.state === 'archived') return known.state;
  if (!(await isThere(known.path))) return 'missing';
  if (known.state === 'ready') return known.state;
  if (await worktrees.isSettingUp(known.name)) return 'running';
  // It may have ended since it was measured.
  const { state } = (await worktrees.store.records.find(known.name)) ?? known;
  return state === 'preparing' ? 'cut_short' : state;
}
