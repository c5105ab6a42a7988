import type { boardCommands, boardTopics } from '../contract/board';
import type { CommandHandlers, TopicHandlers } from './types';

export const boardHandlers: CommandHandlers<typeof boardCommands> = {};

export const boardFeeds: TopicHandlers<typeof boardTopics> = {};
