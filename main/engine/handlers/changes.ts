import type { changeCommands, changeTopics } from '../contract/changes';
import type { CommandHandlers, TopicHandlers } from './types';

export const changeHandlers: CommandHandlers<typeof changeCommands> = {
  'changes/diff': async ({ sessionId, path }, { sessions }) =>
    (await sessions.get(sessionId)).workspace.changes.hunks(path),
};

export const changeFeeds: TopicHandlers<typeof changeTopics> = {
  async changes({ sessionId }, emit, { sessions }) {
    const { workspace } = await sessions.get(sessionId);
    return workspace.changes.subscribe((changes) => emit({ type: 'snapshot', changes }));
  },
};
