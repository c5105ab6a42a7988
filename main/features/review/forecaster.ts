import { isDeepStrictEqual } from 'node:util';
import { msg, wordsOf, type Words } from '../../core/text/phrase';
import type { Worktree } from '../../engine/workspace/worktree-records';
import { inBatches } from '../../platform/files/entries';
import type { Git } from '../../platform/git/git';
import type { Progress } from '../worktrees/contract';
import { footprintOf, mayCollide, type Footprint } from './footprint';
import type { ConflictedFile, TrialMerger } from './trial-merge';

/** A worktree's present files, and where they are to land. */
export interface Work extends Progress, Pick<Worktree, 'name' | 'base'> {
  worktree: Worktree;
}

export interface Clash {
  first: Work;
  /** Absent for a conflict with the base. */
  second?: Work;
  /** For a conflict with the base, where the work left it. */
  forkPoint?: string;
  files: ConflictedFile[];
}

/** What could not be tried, and why. */
export interface Problem {
  worktrees: string[];
  message: Words;
}

interface Standing {
  /** What landing it would change. */
  footprint: Footprint;
  conflicts: ConflictedFile[];
  forkPoint?: string;
}

const MOST_LANDINGS_TRIED = 20;
const MERGES_AT_ONCE = 6;

/** Finds the conflicts among pieces of work. Only what has changed since last time is merged. */
export class Forecaster {
  readonly #standings = new Memory<Standing | undefined>();
  readonly #pairs = new Memory<ConflictedFile[]>();

  constructor(
    private readonly git: Git,
    private readonly merger: TrialMerger,
  ) {}

  /** One call at a time. */
  async forecast(all: Work[]) {
    const problems: Problem[] = [];
    const failed = (one: Work, other?: Work) => (error: unknown) =>
      void problems.push({
        worktrees: other ? [one.name, other.name] : [one.name],
        message: msg`${one.name} could not be merged with ${other?.name ?? one.base}: ${wordsOf(error)}`,
      });
    const unlanded = await mergeEach(all, async (work) => {
      const standing = await this.#standings
        .recall(`${work.commit} ${work.baseCommit}`, () => this.#standingOf(work))
        .catch(failed(work));
      return standing && { work, ...standing };
    });
    const withBase = unlanded
      .filter(({ conflicts }) => conflicts.length > 0)
      .map(({ work, forkPoint, conflicts }) => ({ first: work, forkPoint, files: conflicts }));
    const pairs = unlanded
      .flatMap((a, index) => unlanded.slice(index + 1).map((b) => [a, b] as const))
      .filter(([a, b]) => a.work.base === b.work.base && !areRivals(a.work, b.work))
      .filter(([a, b]) => mayCollide(a.footprint, b.footprint));
    const withEachOther = await mergeEach(pairs, async ([a, b]) => {
      const [first, second] = [a.work, b.work];
      const merge = async () => (await this.merger.merge(first.commit, second.commit)).files;
      const found = await this.#pairs
        .recall(`${first.commit} ${second.commit}`, merge)
        .catch(failed(first, second));
      const files = (found ?? []).flatMap((file) => betweenThem(file, a, b) ?? []);
      return files.length > 0 ? { first, second, files } : undefined;
    });
    const clashes: Clash[] = [...withBase, ...withEachOther];
    this.#standings.forgetUnused();
    this.#pairs.forgetUnused();
    return { clashes, problems };
  }

  /** `undefined` where there is nothing to land. */
  async #standingOf(work: Work): Promise<Standing | undefined> {
    const { commit, baseCommit } = work;
    if (commit === baseCommit) return undefined;
    const { tree, files: conflicts } = await this.merger.merge(commit, baseCommit);
    const footprint = await footprintOf(this.git, baseCommit, tree);
    if (conflicts.length === 0) return { footprint, conflicts };
    if (await this.#hasLanded(work, conflicts)) return undefined;
    for (const { path } of conflicts) footprint.files.add(path);
    const forkPoint = await this.git.ask(['merge-base', commit, baseCommit]);
    return { footprint, conflicts, forkPoint };
  }

  /** After a squash, git does not know that the base had this work before it went on. */
  async #hasLanded({ commit, baseCommit }: Work, [file]: ConflictedFile[]): Promise<boolean> {
    const flags = ['--first-parent', '--reverse', '--format=%H %T'];
    const range = `${commit}..${baseCommit}`;
    const listed = await this.git.run(['rev-list', ...flags, range, '--', file?.path ?? '.']);
    const candidates = [...listed.matchAll(/^([\da-f]+) ([\da-f]+)$/gm)];
    for (const [, id = '', tree = ''] of candidates.slice(0, MOST_LANDINGS_TRIED)) {
      if (id !== baseCommit && !(await this.merger.adds(commit, { commit: id, tree }))) return true;
    }
    return false;
  }
}

/** The attempts of one race, of which only one is meant to land. */
function areRivals(a: Work, b: Work): boolean {
  return a.worktree.race !== undefined && a.worktree.race === b.worktree.race;
}

/** One of two may have a newer base, and with it the other's conflict with that base. */
function betweenThem(file: ConflictedFile, a: Standing, b: Standing): ConflictedFile | undefined {
  const withBase = [a, b].map(({ conflicts }) => conflicts.find(({ path }) => path === file.path));
  if (!withBase.some(Boolean)) return file;
  if (![a, b].every(({ footprint }) => footprint.files.has(file.path))) return undefined;
  const known = [
    ...(withBase[0]?.hunks ?? []).map(({ sides }) => sides),
    ...(withBase[1]?.hunks ?? []).map(({ sides }) => sides.toReversed()),
  ];
  const hunks = file.hunks.filter(({ sides }) => !known.some((it) => isDeepStrictEqual(it, sides)));
  return hunks.length > 0 || file.hunks.length === 0 ? { ...file, hunks } : undefined;
}

/** The results in order, without those that are `undefined`. */
async function mergeEach<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result | undefined>,
): Promise<Result[]> {
  return (await inBatches(items, work, MERGES_AT_ONCE)).filter((result) => result !== undefined);
}

/** Results, kept for as long as each round asks for them again. */
class Memory<Value> {
  #earlier = new Map<string, Value>();
  #used = new Map<string, Value>();

  async recall(key: string, compute: () => Promise<Value>): Promise<Value> {
    const holder = [this.#used, this.#earlier].find((each) => each.has(key));
    const value = holder ? (holder.get(key) as Value) : await compute();
    this.#used.set(key, value);
    return value;
  }

  forgetUnused(): void {
    [this.#earlier, this.#used] = [this.#used, new Map<string, Value>()];
  }
}
