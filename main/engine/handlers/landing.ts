import type { landingCommands, landingTopics } from '../contract/landing';
import type { CommandHandlers, TopicHandlers } from './types';

export const landingHandlers: CommandHandlers<typeof landingCommands> = {};

export const landingFeeds: TopicHandlers<typeof landingTopics> = {};
