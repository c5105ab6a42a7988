import { CoppiceError } from '../../core/errors';
import type { landingCommands, landingTopics } from '../contract/landing';
import type { CommandHandlers, TopicHandlers } from './types';

function refuse(): never {
  throw new CoppiceError('failed', 'This build cannot land yet.');
}

export const landingHandlers: CommandHandlers<typeof landingCommands> = {
  'landing/land': refuse,
  'landing/revert': refuse,
  'landing/cancel': refuse,
  'landing/handBack': refuse,
  'landing/update': refuse,
  'landing/refresh': refuse,
  'landing/draft': refuse,
  'commit/draft': refuse,
  'commit/create': refuse,
};

export const landingFeeds: TopicHandlers<typeof landingTopics> = {
  landings(_params, emit) {
    emit({ type: 'snapshot', landings: [] });
    return () => undefined;
  },
};
