import type { reviewCommands, reviewTopics } from '../contract/review';
import type { CommandHandlers, TopicHandlers } from './types';

export const reviewHandlers: CommandHandlers<typeof reviewCommands> = {};

export const reviewFeeds: TopicHandlers<typeof reviewTopics> = {};
