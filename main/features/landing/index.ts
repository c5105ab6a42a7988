import { Emitter, type Dispose } from '../../core/emitter';
import { Coalescer } from '../../core/timing';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { followSnapshots } from '../../engine/api/snapshots';
import { currentCommit, forkPoint, perRepository, type Repositories } from '../worktrees';
import { createCommit, draftCommit } from './commits';
import { landingCommands, landingTopics, type LandingView } from './contract';
import { draftMessage } from './drafting';
import { handBack, update } from './hand-back';
import { isUnderWay, LandingJournal } from './journal';
import { LandedWorks } from './landed';
import { LandingQueue, type QueueOf } from './queue';
import { Telling } from './telling';

export { baseTip, committerIn, updateFromBase } from './checkouts';
export { canHandBack, handBack } from './hand-back';
export { isLanded, lastMove, type LandingHistory } from './history';
export { isUnderWay, type Landing } from './journal';
export { LandedWorks } from './landed';
export { unresolvedIn } from './markers';
export type { LandingQueue, QueueOf } from './queue';
export { tellModel } from './telling';

const SETTLE_MS = 10;
/** Neither a forge nor a process that has died can tell of it, so both must be asked. */
const ASK_AGAIN_MS = 30_000;

export function createLanding(
  engine: EngineApi,
  repositories: Repositories,
): Feature & { queueOf: QueueOf } {
  const { sessions } = engine;
  const queueOf = perRepository((repository) => new LandingQueue(repository));
  const queueAt = async (folder: string) => queueOf((await repositories.at(folder)).repository);

  const commands = commandRoutes(landingCommands, {
    'landing/land': async ({ folder, names, ...wishes }) =>
      (await queueAt(folder)).land(names, wishes),

    'landing/revert': async ({ folder, name }) => (await queueAt(folder)).revert(name),

    'landing/clear': async ({ folder, names }) =>
      new LandedWorks((await queueAt(folder)).landings).clear(names),

    'landing/cancel': async ({ folder, name }) => (await queueAt(folder)).cancel(name),

    async 'landing/handBack'({ folder, name }) {
      const { repository, worktrees } = await repositories.at(folder);
      const worktree = await worktrees.store.get(name);
      const agent = await handBack(queueOf(repository).landings, worktree, worktrees.signal);
      return { sessionId: agent.id };
    },

    async 'landing/update'({ folder, name, withMarkers = false }) {
      const { repository, worktrees } = await repositories.at(folder);
      await queueOf(repository).recover();
      return update(queueOf(repository).landings, await worktrees.store.get(name), withMarkers);
    },

    async 'landing/refresh'({ folder }) {
      const queue = await queueAt(folder);
      await queue.recover();
      await queue.landings.refreshPullRequests();
      return queue.landings.views();
    },

    async 'landing/draft'({ folder, name }) {
      const { worktrees } = await repositories.at(folder);
      const worktree = await worktrees.store.get(name);
      const git = worktrees.store.git.at(worktree.path);
      const to = await currentCommit(git, worktree.prepared);
      const change = { git, from: await forkPoint(git, worktree, to), to };
      return draftMessage(change, await worktrees.agentOf(worktree), worktrees.signal);
    },

    'commit/draft': ({ target }) => draftCommit(target, { repositories, sessions }),

    'commit/create': ({ target, message }) =>
      createCommit(target, message, { repositories, sessions }),
  });

  const topics = topicRoutes(landingTopics, {
    async landings({ folder }, emit) {
      const located = await repositories.at(folder).catch(() => undefined);
      if (located)
        return followLandings(queueOf(located.repository), (landings) =>
          emit({ type: 'snapshot', landings }),
        );
      emit({ type: 'snapshot', landings: [] });
      return () => undefined;
    },

    async landed({ folder }, emit) {
      const { repository, progress } = await repositories.at(folder);
      const works = new LandedWorks(queueOf(repository).landings);
      const changed = new Emitter();
      const stop = await queueOf(repository).landings.onChange(() => changed.emit());
      const read = () => works.among(progress.latest);
      const watch = (refresh: () => void) => [progress.on(refresh), changed.on(refresh), stop];
      return followSnapshots({ read, watch }, (landed) => emit({ type: 'snapshot', landed }));
    },
  });

  return {
    name: 'landing',
    commands,
    topics,
    queueOf,
    part(session) {
      // A subagent's parent speaks for the work.
      if (session.origin && session.origin.profile.kind !== 'member') return undefined;
      const { workspace } = session;
      const recover = async () => queueOf((await repositories.of(workspace)).repository).recover();
      return new Telling(session, LandingJournal.of(engine.home, workspace.projectId), recover);
    },
    settleSteps: async (_projectId, folder) =>
      queueOf((await repositories.locate(folder)).repository).recover(),
  };
}

export async function followLandings(
  queue: LandingQueue,
  listener: (landings: LandingView[]) => void,
): Promise<Dispose> {
  const history = queue.landings;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isOver = false;
  const ask = async () => {
    await Promise.allSettled([queue.recover(), history.refreshPullRequests()]);
    timer = undefined;
    shower.request();
  };
  const show = async () => {
    const landings = await history.views();
    if (isOver || history.repository.worktrees.signal.aborted) return;
    listener(landings);
    if (landings.some((each) => isUnderWay(each) || each.pullRequest?.state === 'open'))
      timer ??= setTimeout(() => void ask(), ASK_AGAIN_MS).unref();
  };
  const shower = new Coalescer(SETTLE_MS, () => show().catch(() => undefined));
  listener(await history.views());
  const stop = await history.onChange(() => shower.request());
  void ask();
  return () => {
    isOver = true;
    stop();
    clearTimeout(timer);
    shower.cancel();
  };
}
