import type { usageCommands, usageTopics } from '../contract/usage';
import type { CommandHandlers, TopicHandlers } from './types';

export const usageHandlers: CommandHandlers<typeof usageCommands> = {};

export const usageFeeds: TopicHandlers<typeof usageTopics> = {};
