import type { memoryCommands, memoryTopics } from '../contract/memory';
import type { CommandHandlers, TopicHandlers } from './types';

export const memoryHandlers: CommandHandlers<typeof memoryCommands> = {};

export const memoryFeeds: TopicHandlers<typeof memoryTopics> = {};
