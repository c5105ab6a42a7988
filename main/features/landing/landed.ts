// Which worktrees hold nothing but work that has landed, and how far that has got.
import { msg, wordsOf } from '../../core/text/phrase';
import { listed } from '../../engine/session/checkpointing/shortfalls';
import { identityOf, type Worktree } from '../../engine/workspace/worktree-records';
import { isThere } from '../../platform/files/entries';
import { isContainedIn, isMeasurable, tryToMeasure, wouldLose, type Measured } from '../worktrees';
import type { Cleared, LandedWork, LandingView } from './contract';
import { isLanded, type LandingHistory } from './history';
import type { Landing } from './journal';

/** The worktree that this one lands in, as a member's lands in its lead's. */
export function receiverOf({ base }: Pick<Worktree, 'base'>, all: Worktree[]) {
  return all.find(({ branch, ownsBranch }) => ownsBranch && branch === base);
}

/** For as long as someone asks: it remembers what it has found out about commits. */
export class LandedWorks {
  readonly #contained = new Map<string, Promise<boolean>>();

  constructor(private readonly landings: LandingHistory) {}

  async among(measured: Measured[], known?: LandingView[]): Promise<LandedWork[]> {
    const views = known ?? (await this.landings.views());
    const all = measured.map(({ worktree }) => worktree);
    const found: LandedWork[] = [];
    // The latest first, and so each before the one that it lands in.
    for (const { worktree, progress } of measured.toReversed()) {
      const { name, createdAt } = worktree;
      const landing = views.find((each) => each.name === name && each.createdAt === createdAt);
      if (!landing || !isLanded(landing, progress)) continue;
      // What a deleted folder held can no longer be told.
      const isGone = worktree.state !== 'archived' && !(await isThere(worktree.path));
      const isJudged = progress || (await this.#wasPutAwayAfter(worktree, landing));
      if (!isJudged && !isGone) continue;
      const place = await this.#placeOf(landing, all);
      const isNeeded = all.some(
        (other) =>
          receiverOf(other, all) === worktree &&
          !found.some((each) => each.name === other.name && each.isClearable),
      );
      const isClearable = place.state === 'landed' && !isNeeded && !isGone;
      found.push({ name, createdAt, ...place, isClearable });
    }
    return found;
  }

  /** Removes those of them that have landed by now, and hold nothing else. */
  async clear(names: string[]): Promise<Cleared> {
    const { worktrees } = this.landings.repository;
    const { store } = worktrees;
    const measured: Measured[] = [];
    for (const worktree of await store.records.list()) {
      const isWanted = names.includes(worktree.name) && (await isMeasurable(worktree));
      measured.push(
        isWanted ? await tryToMeasure(store.git, worktree) : { worktree, progress: undefined },
      );
    }
    const landed = await this.among(measured);
    const cleared: Cleared = { removed: [], kept: [] };
    for (const { worktree } of measured.toReversed()) {
      const { name } = worktree;
      if (!names.includes(name)) continue;
      const isClearable = landed.some((each) => each.name === name && each.isClearable);
      const problem = await this.#obstacleTo(worktree, isClearable)
        .then(async (found) => found ?? void (await worktrees.remove(name, { isAsked: true })))
        .catch(wordsOf);
      if (problem) cleared.kept.push({ name, problem });
      else cleared.removed.unshift(identityOf(worktree));
    }
    return cleared;
  }

  async #obstacleTo(worktree: Worktree, isClearable: boolean) {
    const { store } = this.landings.repository.worktrees;
    const all = await store.records.list();
    const sender = all.find((each) => receiverOf(each, [worktree]));
    if (sender) return msg`${sender.name} lands on its branch.`;
    const held = (await wouldLose(store, worktree, true)).map(({ what }) => what);
    if (held.length > 0) return msg`It holds what has not landed: ${listed(held)}.`;
    return isClearable ? undefined : msg`Its work has not landed.`;
  }

  /** Follows the work through the worktrees that it has landed in. */
  async #placeOf(landing: Landing, all: Worktree[]): Promise<Pick<LandedWork, 'state' | 'base'>> {
    const { base, commit = '', state, pullRequest } = landing;
    if (state === 'pushed' && pullRequest?.state !== 'merged') return { state, base };
    const receiver = receiverOf(landing, all);
    if (!receiver) return { state: 'landed', base };
    const onward = (await this.landings.historyOf(receiver)).findLast(
      (each) =>
        /^(landed|reverted|pushed)$/.test(each.state) && each.pullRequest?.state !== 'closed',
    );
    const others = all.filter((each) => each !== receiver);
    if (onward?.work && onward.state !== 'reverted' && (await this.#isIn(commit, onward.work)))
      return this.#placeOf(onward, others);
    return { state: 'held', base: receiver.base };
  }

  /** An archived worktree is not measured, and may have gone on after it landed. */
  async #wasPutAwayAfter({ kept }: Worktree, { commit }: Landing): Promise<boolean> {
    if (!kept?.tip || !commit || kept.holdings.some(({ kind }) => kind !== 'ignored')) return false;
    return this.#isIn(kept.tip, commit);
  }

  #isIn(commit: string, other: string): Promise<boolean> {
    const { git } = this.landings.repository.worktrees.store;
    const key = `${commit} ${other}`;
    const known = this.#contained.get(key) ?? isContainedIn(git, commit, other);
    this.#contained.set(key, known);
    return known;
  }
}
