import type { protectionCommands, protectionTopics } from '../contract/protection';
import type { CommandHandlers, TopicHandlers } from './types';

export const protectionHandlers: CommandHandlers<typeof protectionCommands> = {};

export const protectionFeeds: TopicHandlers<typeof protectionTopics> = {};
