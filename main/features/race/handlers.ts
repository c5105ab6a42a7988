import { isDeepStrictEqual } from 'node:util';
import { Coalescer } from '../../core/timing';
import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import { Checks } from '../checks/checks';
import { startPoint } from '../worktrees/start-point';
import type { Race, raceCommands, raceTopics } from './contract';
import { Races } from './races';

const SETTLE_MS = 150;

export const raceHandlers: CommandHandlers<typeof raceCommands> = {
  async 'race/start'(params, { repositories }) {
    const { repository, subfolder, checkout } = await repositories.at(params.folder);
    const races = repository.part(Races);
    const base = params.base ?? (await startPoint(checkout, {})).base;
    return races.viewOf(await races.start({ ...params, base }, subfolder));
  },
  'race/result': async ({ folder, raceId }, { repositories }) =>
    (await repositories.at(folder)).repository.part(Races).result(raceId),
  'race/decide': async ({ folder, raceId, winner }, { repositories }) =>
    (await repositories.at(folder)).repository.part(Races).decide(raceId, winner),
};

export const raceFeeds: TopicHandlers<typeof raceTopics> = {
  async races({ folder }, emit, { repositories, sessions }) {
    const { repository } = await repositories.at(folder);
    const service = repository.part(Races);
    let told: Race[] | undefined;
    const refresher = new Coalescer(SETTLE_MS, async () => {
      const read = async () =>
        Promise.all((await service.records.list()).map((race) => service.viewOf(race)));
      // A worktree that went in the middle of the reading brings another.
      const races = (await read().catch(() => told ?? [])).filter(
        ({ attempts }) => attempts.length > 0,
      );
      if (!isDeepStrictEqual(races, told)) emit({ type: 'snapshot', races: (told = races) });
    });
    const refresh = () => refresher.request();
    const isEntrant = (id: string) =>
      told?.some(({ attempts }) => attempts.some(({ sessionId }) => sessionId === id));
    const stops = [
      service.changed.on(refresh),
      repository.progress.on(refresh),
      repository.part(Checks).changed.on(refresh),
      sessions.changed.on(({ id }) => isEntrant(id) && refresh()),
      () => refresher.cancel(),
    ];
    return () => stops.forEach((stop) => stop());
  },
};
