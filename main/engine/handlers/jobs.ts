import type { jobsCommands, jobsTopics } from '../contract/jobs';
import type { CommandHandlers, TopicHandlers } from './types';

export const jobsHandlers: CommandHandlers<typeof jobsCommands> = {};

export const jobsFeeds: TopicHandlers<typeof jobsTopics> = {};
