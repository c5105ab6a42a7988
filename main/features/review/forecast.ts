import pLimit from 'p-limit';
import { Emitter, type Dispose } from '../../core/emitter';
import { msg } from '../../core/text/phrase';
import { Coalescer } from '../../core/timing';
import { isMeasurable, tryToMeasure, type Measured, type Repository } from '../worktrees';
import { trialFolderOf } from './baselines';
import type { Conflict, ConflictForecast, ConflictSide } from './contract';
import { Forecaster, type Clash, type Problem, type Work } from './forecaster';
import { TrialMerger } from './trial-merge';

export interface Outlook {
  clashes: (Clash & { sides: Conflict['sides'] })[];
  problems: Problem[];
}

/** A project's coming conflicts, kept up to date while someone listens. */
export class Forecast {
  /** Only while someone listens. */
  latest: Outlook | undefined;
  readonly #changed = new Emitter<Outlook>();
  readonly #refresher = new Coalescer(0, () => this.#refresh());
  readonly #forecaster: Forecaster;
  /** The titles of agents that were not in memory. */
  readonly #titles = new Map<string, string | undefined>();
  #unwatch: Dispose | undefined;
  readonly #inTurn = pLimit(1);

  constructor(private readonly repository: Repository) {
    const { store, projectId } = repository.worktrees;
    const folder = trialFolderOf({ engine: repository.engine, projectId });
    this.#forecaster = new Forecaster(store.git, new TrialMerger(store.git, folder));
  }

  /** The listener is called soon, and then after every change. */
  on(listener: (outlook: Outlook) => void): Dispose {
    const stop = this.#changed.on(listener);
    if (this.latest) listener(this.latest);
    this.#unwatch ??= this.repository.progress.on(() => this.#refresher.request());
    return () => {
      stop();
      if (this.#changed.size === 0) void this.close();
    };
  }

  /** From the files as they are at this moment, without watching them. */
  async now(): Promise<Outlook> {
    const { store } = this.repository.worktrees;
    const measured: Measured[] = [];
    for (const worktree of await store.records.list())
      if (await isMeasurable(worktree)) measured.push(await tryToMeasure(store.git, worktree));
    return this.#outlookOf(measured);
  }

  async close(): Promise<void> {
    this.#refresher.cancel();
    this.#unwatch?.();
    this.#unwatch = this.latest = undefined;
    await this.#inTurn(() => {});
  }

  async #refresh(): Promise<void> {
    const outlook = await this.#outlookOf(this.repository.progress.latest);
    if (this.#unwatch) this.#changed.emit((this.latest = outlook));
  }

  /** Never rejects. */
  #outlookOf(measured: Measured[]): Promise<Outlook> {
    const parties = measured.flatMap(({ worktree, progress }): Work[] =>
      progress ? [{ ...progress, name: worktree.name, base: worktree.base, worktree }] : [],
    );
    const unread = measured.flatMap(({ worktree: { name }, problem }) =>
      problem ? { worktrees: [name], message: msg`${name} cannot be read: ${problem}` } : [],
    );
    return this.#inTurn(async () => {
      const found = await this.#forecaster.forecast(parties);
      const clashes: Outlook['clashes'] = [];
      for (const clash of found.clashes) {
        const { first, second } = clash;
        const other = second ? await this.#sideOf(second) : baseOf(first);
        clashes.push({ ...clash, sides: [await this.#sideOf(first), other] });
      }
      return { clashes, problems: [...unread, ...found.problems] };
    });
  }

  async #sideOf({ name, worktree }: Work): Promise<ConflictSide> {
    const { worktrees } = this.repository;
    const key = `${name} ${worktree.createdAt}`;
    const loaded = worktrees
      .sessionsIn(worktree)
      .find(({ summary }) => summary.title && summary.createdAt >= worktree.createdAt);
    if (loaded || !this.#titles.has(key)) {
      const agent = loaded ?? (await worktrees.agentOf(worktree).catch(() => undefined));
      this.#titles.set(key, agent?.summary.title);
    }
    return { type: 'worktree', name, title: this.#titles.get(key) || name };
  }
}

const baseOf = ({ base }: Work): ConflictSide => ({ type: 'base', name: base, title: base });

/** Without the hunks, which are fetched when someone wants to see them. */
export function viewOf({ clashes, problems }: Outlook): ConflictForecast {
  const conflicts = clashes.map(({ first, second, sides, files }) => ({
    sides,
    files: files.map(({ path }) => path),
    version: `${first.commit} ${second?.commit ?? first.baseCommit}`,
  }));
  return { conflicts, problems };
}
