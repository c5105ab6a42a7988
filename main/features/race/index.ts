import { CoppiceError } from '../../core/text/phrase';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { followSnapshots } from '../../engine/api/snapshots';
import type { RefuseUnready } from '../agents';
import type { ChecksOf } from '../checks';
import type { QueueOf } from '../landing';
import { perRepository, startPoint, type Repositories, type Repository } from '../worktrees';
import { raceCommands, raceTopics, type Race } from './contract';
import { Races } from './races';

const SETTLE_MS = 150;
const MOST_ATTEMPTS = 12;

export type RacesOf = (repository: Repository) => Races;

interface Needs {
  repositories: Repositories;
  checksOf: ChecksOf;
  queueOf: QueueOf;
  refuseUnready: RefuseUnready;
}

export function createRace(
  engine: EngineApi,
  { repositories, checksOf, queueOf, refuseUnready }: Needs,
): Feature & { racesOf: RacesOf } {
  const { sessions } = engine;
  const racesOf = perRepository((it) => new Races(it, checksOf(it), queueOf(it)));
  const racesAt = async (folder: string) => racesOf((await repositories.at(folder)).repository);

  const commands = commandRoutes(raceCommands, {
    async 'race/start'(params) {
      const { repository, subfolder, checkout } = await repositories.at(params.folder);
      const races = racesOf(repository);
      const attempts = params.models.length + (params.agents?.length ?? 0);
      if (attempts < 2) throw CoppiceError.usage`A race needs two attempts.`;
      if (attempts > MOST_ATTEMPTS)
        throw CoppiceError.usage`A race has at most ${MOST_ATTEMPTS} attempts.`;
      // An agent that cannot start should cost no worktree.
      const workspace = await repository.worktrees.mainWorkspace(subfolder);
      await workspace.reloadConfiguration();
      for (const agent of new Set(params.agents)) await refuseUnready(agent, workspace);
      const base = params.base ?? (await startPoint(checkout, {})).base;
      return races.viewOf(await races.start({ ...params, base }, subfolder));
    },
    'race/result': async ({ folder, raceId }) => (await racesAt(folder)).result(raceId),
    'race/decide': async ({ folder, raceId, winner }) =>
      (await racesAt(folder)).decide(raceId, winner),
  });

  const topics = topicRoutes(raceTopics, {
    async races({ folder }, emit) {
      const { repository } = await repositories.at(folder);
      const service = racesOf(repository);
      let shown: Race[] = [];
      const read = async () => {
        const records = await service.records.list();
        const all = await Promise.all(records.map((race) => service.viewOf(race)));
        return all.filter(({ attempts }) => attempts.length > 0);
      };
      const isEntrant = (id: string) =>
        shown.some(({ attempts }) => attempts.some(({ sessionId }) => sessionId === id));
      const watch = (refresh: () => void) => [
        service.changed.on(refresh),
        repository.progress.on(refresh),
        checksOf(repository).changed.on(refresh),
        sessions.changed.on(({ id }) => isEntrant(id) && refresh()),
      ];
      // A worktree that went in the middle of the reading brings another.
      const source = { settleMs: SETTLE_MS, read: () => read().catch(() => shown), watch };
      return followSnapshots(source, (races) => emit({ type: 'snapshot', races: (shown = races) }));
    },
  });

  return { name: 'race', commands, topics, racesOf };
}
