import type { localCommands, localTopics } from '../contract/local';
import type { CommandHandlers, TopicHandlers } from './types';

export const localHandlers: CommandHandlers<typeof localCommands> = {};

export const localFeeds: TopicHandlers<typeof localTopics> = {};
