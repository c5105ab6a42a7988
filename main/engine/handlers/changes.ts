import type { changeCommands, changeTopics } from '../contract/changes';
import type { CommandHandlers, TopicHandlers } from './types';

export const changeHandlers: CommandHandlers<typeof changeCommands> = {
  'changes/diff': async ({ sessionId, scope, path }, { sessions }) =>
    (await sessions.get(sessionId)).reviews[scope].hunks(path),
  'changes/revert': async ({ sessionId, scope, path, version, hunk }, { sessions }) =>
    (await sessions.get(sessionId)).reviews[scope].revert(path, version, hunk),
};

export const changeFeeds: TopicHandlers<typeof changeTopics> = {
  changes: async ({ sessionId, scope }, emit, { sessions }) =>
    (await sessions.get(sessionId)).reviews[scope].subscribe((changes) =>
      emit({ type: 'snapshot', changes }),
    ),
};
