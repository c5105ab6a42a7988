import { isDeepStrictEqual } from 'node:util';
import { Coalescer } from '../../core/timing';
import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import { Checks } from '../checks/checks';
import { startPoint } from '../worktrees/start-point';
import type { Race, raceCommands, raceTopics } from './contract';
import { Races } from './races';

const SETTLE_MS = 150;

export const raceHandlers: CommandHandlers<typeof raceCommands> = {
  async 'race/start'(params, { groves }) {
    const { grove, subfolder, checkout } = await groves.at(params.folder);
    const races = grove.part(Races);
    const base = params.base ?? (await startPoint(checkout, {})).base;
    return races.viewOf(await races.start({ ...params, base }, subfolder));
  },
  'race/result': async ({ folder, raceId }, { groves }) =>
    (await groves.at(folder)).grove.part(Races).result(raceId),
  'race/decide': async ({ folder, raceId, winner }, { groves }) =>
    (await groves.at(folder)).grove.part(Races).decide(raceId, winner),
};

export const raceFeeds: TopicHandlers<typeof raceTopics> = {
  async races({ folder }, emit, { groves, sessions }) {
    const { grove } = await groves.at(folder);
    const service = grove.part(Races);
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
      grove.progress.on(refresh),
      grove.part(Checks).changed.on(refresh),
      sessions.changed.on(({ id }) => isEntrant(id) && refresh()),
      () => refresher.cancel(),
    ];
    return () => stops.forEach((stop) => stop());
  },
};
