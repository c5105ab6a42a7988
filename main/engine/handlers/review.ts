import { isDeepStrictEqual } from 'node:util';
import type { ConflictForecast, reviewCommands, reviewTopics } from '../contract/review';
import { Forecast, viewOf } from '../review/forecast';
import type { CommandHandlers, TopicHandlers } from './types';

export const reviewHandlers: CommandHandlers<typeof reviewCommands> = {
  'conflicts/list': async ({ folder }, { groves }) =>
    viewOf(await (await groves.at(folder)).grove.part(Forecast).now()),

  async 'conflicts/hunks'({ folder, first, second }, { groves }) {
    const forecast = (await groves.at(folder)).grove.part(Forecast);
    const { clashes } = forecast.latest ?? (await forecast.now());
    return clashes.find((it) => it.first.name === first && it.second?.name === second)?.files ?? [];
  },
};

export const reviewFeeds: TopicHandlers<typeof reviewTopics> = {
  async conflicts({ folder }, emit, { groves }) {
    let told: ConflictForecast | undefined;
    return (await groves.at(folder)).grove.part(Forecast).on((outlook) => {
      const view = viewOf(outlook);
      if (!isDeepStrictEqual(view, told)) emit({ type: 'snapshot', ...(told = view) });
    });
  },
};
