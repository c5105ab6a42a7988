import type { historyCommands, historyTopics } from '../contract/history';
import type { CommandHandlers, TopicHandlers } from './types';

export const historyHandlers: CommandHandlers<typeof historyCommands> = {};

export const historyFeeds: TopicHandlers<typeof historyTopics> = {};
