import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { CoppiceError, msg, wordsOf } from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import type { ParamsOf } from '../../engine/api/define';
import type { Worktree } from '../../engine/workspace/worktree-records';
import type { WorktreeSettings } from '../../platform/config/schema';
import { isLocked, tryLock, waitForLock } from '../../platform/files/lock';
import { isAncestor } from '../../platform/git/history';
import { settleStandIns } from '../../platform/sandbox/git/repository';
import type { Repository, Worktrees } from '../worktrees';
import { advance } from './advance';
import { Attempt } from './attempt';
import type { landingCommands } from './contract';
import { canHandBack, handBack, untilAtRest } from './hand-back';
import { LandingHistory, lastMove, newLanding } from './history';
import { isUnderWay, type Landing } from './journal';
import { receiverOf } from './landed';
import { Setback } from './setback';
import { followSubmodules } from './submodules';

type Wishes = Omit<ParamsOf<(typeof landingCommands)['landing/land']>, 'folder' | 'names'>;

interface Order extends Wishes {
  /** All the worktrees that were named together. */
  landsToo?: Worktree[];
  /** The landings that must have ended first, with all their rounds. */
  after?: Promise<Landing>[];
}

export type QueueOf = (repository: Repository) => LandingQueue;

/** Lands a project's worktrees one at a time, taking turns with other processes. */
export class LandingQueue {
  readonly landings: LandingHistory;
  /** By the worktree's name. */
  readonly #jobs = new Map<string, { done: Promise<Landing>; stopper: AbortController }>();
  #last: Promise<unknown> = Promise.resolve();
  #recovery: Promise<void> | undefined;

  constructor(private readonly repository: Repository) {
    this.landings = new LandingHistory(repository);
  }

  async land(names: string[], wishes: Wishes): Promise<Landing[]> {
    const { worktrees } = this.repository;
    // A misspelt name stops them all before any has begun.
    const orders = new Map<Worktree, WorktreeSettings>();
    for (const name of new Set(names)) {
      const worktree = await worktrees.store.get(name);
      orders.set(worktree, await worktrees.settings(worktree.subfolder));
    }
    const all = [...orders.keys()];
    const jobs = new Map<Worktree, Promise<Landing>>();
    const start = (worktree: Worktree, others: Worktree[]): Promise<Landing> => {
      const settings = orders.get(worktree) ?? {};
      const isProtected = settings.protected?.includes(worktree.base);
      const { action: wanted = 'land', method = settings.method ?? 'merge' } = wishes;
      const action = isProtected && wanted === 'land' ? 'pull_request' : wanted;
      const first = newLanding({ ...worktree, action, method });
      // Work that lands on its branch is to go on with it.
      const rest = others.filter((each) => each !== worktree);
      const after = rest
        .filter((each) => receiverOf(each, all) === worktree)
        .map((each) => jobs.get(each) ?? start(each, rest));
      const order = { ...wishes, most: settings.handBackRounds ?? 0, landsToo: all, after };
      const job = this.#job(worktree.name, (signal) =>
        this.#rounds(worktree, first, order, signal),
      );
      jobs.set(worktree, job);
      return job;
    };
    return Promise.all(all.map((worktree) => jobs.get(worktree) ?? start(worktree, all)));
  }

  /** Also once the worktree has been removed. */
  async revert(name: string): Promise<Landing> {
    await this.recover();
    const all = (await this.landings.journal.read()).filter((each) => each.name === name);
    const owner = (await this.repository.worktrees.store.records.find(name)) ?? all.at(-1);
    const last = lastMove(all.filter(({ createdAt }) => createdAt === owner?.createdAt));
    if (last?.state !== 'landed') throw CoppiceError.failed`${name} has no landing to revert.`;
    if (this.#jobs.has(name)) await this.#jobs.get(name)?.done;
    const landing = newLanding({ ...last, action: 'revert', round: undefined });
    return this.#job(name, (signal) => this.#attempt(landing, signal));
  }

  has(name: string): boolean {
    return this.#jobs.has(name);
  }

  async cancel(name: string): Promise<void> {
    const job = this.#jobs.get(name);
    job?.stopper.abort();
    if (job) return void (await job.done);
    await this.recover();
    const worktree = await this.repository.worktrees.store.get(name);
    const latest = (await this.landings.historyOf(worktree)).at(-1);
    if (latest && isUnderWay(latest))
      throw CoppiceError.locked`Another Coppice process is landing ${name}.`;
    if (latest && !/^(landed|reverted|pushed)$/.test(latest.state))
      await this.landings.save({ ...latest, state: 'cancelled' });
  }

  /** If someone holds the queue, they have seen to it, or the next in line will. */
  recover(): Promise<void> {
    const settle = async () => {
      const { home, git } = this.repository.worktrees.store;
      await settleStandIns(home, git);
      await this.landings.updates.settle();
      if ((await orphansIn(this.landings)).length === 0) return;
      const unlock = await tryLock(this.#lock);
      if (unlock) await settleOrphans(this.landings).finally(unlock);
    };
    return (this.#recovery ??= settle().finally(() => (this.#recovery = undefined)));
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#recovery, ...[...this.#jobs.values()].map(({ done }) => done)]);
  }

  get #lock(): string {
    return join(this.landings.journal.folder, 'queue');
  }

  /** A second click joins the first. */
  #job(name: string, work: (signal: AbortSignal) => Promise<Landing>): Promise<Landing> {
    const known = this.#jobs.get(name);
    if (known) return known.done;
    const stopper = new AbortController();
    const signal = AbortSignal.any([stopper.signal, this.repository.worktrees.signal]);
    const done = work(signal).finally(() => {
      this.#jobs.delete(name);
      this.repository.progress.refresh(name);
    });
    this.#jobs.set(name, { done, stopper });
    return done;
  }

  /** The queue is free for others while the agent works. */
  async #rounds(
    worktree: Worktree,
    first: Landing,
    { most, ...order }: Order & { most: number },
    signal: AbortSignal,
  ): Promise<Landing> {
    let landing = await this.#attempt(first, signal, order);
    for (let round = 1; round <= most && canHandBack(landing) && !signal.aborted; round++) {
      try {
        const agent = await handBack(this.landings, worktree, signal);
        await untilAtRest(agent, order.unattended ?? false, signal);
      } catch (error) {
        const problem = msg`${landing.problem} It was not mended: ${wordsOf(error)}`;
        return this.landings.save({ ...landing, problem });
      }
      landing = await this.#attempt(newLanding({ ...first, round }), signal, order);
    }
    return landing;
  }

  /** Takes its place in the queue as soon as those that it must wait for have ended. */
  #attempt(landing: Landing, signal: AbortSignal, order: Order = {}): Promise<Landing> {
    const turn = Promise.allSettled(order.after ?? []).then(() => {
      const ahead = this.#last;
      this.#last = Promise.allSettled([ahead, done]).then(() => undefined);
      return ahead;
    });
    const done: Promise<Landing> = this.#run(
      new Attempt(this.landings, landing, signal, order),
      turn,
      signal,
    );
    return done;
  }

  async #run(attempt: Attempt, ahead: Promise<unknown>, signal: AbortSignal): Promise<Landing> {
    await mkdir(this.landings.journal.folder, { recursive: true });
    const unlocks = [await tryLock(lockOf(this.landings, attempt.landing))];
    try {
      await attempt.report({});
      await untilAborted(ahead, signal);
      unlocks.push(await waitForLock(this.#lock, signal));
      await settleOrphans(this.landings);
      await attempt.run();
    } catch (error) {
      const outcome = this.#outcomeOf(error, signal);
      // On a full disk the caller still hears why, and the journal will say `interrupted`.
      await attempt.report(outcome).catch(() => Object.assign(attempt.landing, outcome));
    } finally {
      for (const unlock of unlocks) await unlock?.();
      this.repository.progress.refresh();
    }
    return attempt.landing;
  }

  #outcomeOf(error: unknown, signal: AbortSignal): Partial<Landing> {
    if (this.repository.worktrees.signal.aborted) return { state: 'interrupted' };
    if (signal.aborted) return { state: 'cancelled' };
    if (error instanceof Setback) return error.outcome;
    return { state: 'failed', problem: wordsOf(error) };
  }
}

/** A process holds this lock for as long as the landing is under way. */
const lockOf = ({ journal }: LandingHistory, { id }: Landing) => join(journal.folder, id);

/** The landings whose process has died. */
async function orphansIn(landings: LandingHistory): Promise<Landing[]> {
  const unowned = new Set<string>();
  for (const landing of (await landings.journal.read()).filter(isUnderWay))
    if (!(await isLocked(lockOf(landings, landing)))) unowned.add(landing.id);
  if (unowned.size === 0) return [];
  // A landing may have ended just before its lock was tried.
  return (await landings.journal.read()).filter((each) => unowned.has(each.id) && isUnderWay(each));
}

/** Settles what a crash left. The caller holds the queue. */
async function settleOrphans(landings: LandingHistory): Promise<void> {
  const { repository } = landings;
  const orphans = await orphansIn(landings);
  await repository.worktrees.store.recover();
  for (const landing of orphans) {
    const done = landing.action === 'revert' ? 'reverted' : 'landed';
    let latest = landing;
    const hasLanded = await finish(repository.worktrees.store, landing, async (taken) => {
      latest = await landings.save({ ...landing, ...taken });
    });
    await landings.save({ ...latest, state: hasLanded ? done : 'interrupted' });
  }
}

/** A result that had passed its check has reached the user's checkout whole, or not at all. */
async function finish(
  { git, gitSteps }: Worktrees,
  landing: Landing,
  save: (taken: Partial<Landing>) => Promise<void>,
): Promise<boolean> {
  const { step, base, before, commit } = landing;
  if (step !== 'advancing' || !before || !commit) return false;
  const move = { ...landing, before, commit };
  const hasLanded =
    (await isAncestor(git, commit, `refs/heads/${base}`)) ||
    (await advance(git, gitSteps, move, save).catch(() => false));
  if (hasLanded) await followSubmodules(git, gitSteps, move);
  return hasLanded;
}
