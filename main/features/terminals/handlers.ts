import type { CommandHandlers, TopicHandlers } from '../../engine/api/feature';
import { existingFolder } from '../../engine/workspace/projects';
import type { terminalCommands, terminalTopics } from './contract';

export const terminalHandlers: CommandHandlers<typeof terminalCommands> = {
  async 'terminal/open'({ sessionId, unlessOpen, ...size }, { sessions, terminals }) {
    const { workspace, checkpoints } = await sessions.get(sessionId);
    await existingFolder(workspace.cwd);
    const onUse = () =>
      checkpoints.writers.enter({ paths: [workspace.checkout?.path ?? workspace.cwd] });
    return terminals.open(workspace, size, { unlessOpen, onUse });
  },
  'terminal/write': ({ terminalId, data }, { terminals }) => terminals.get(terminalId).write(data),
  'terminal/resize': ({ terminalId, ...size }, { terminals }) =>
    terminals.get(terminalId).resize(size),
  'terminal/close': ({ terminalId }, { terminals }) => terminals.close(terminalId),
  'terminal/acknowledge': ({ viewerId, characters }, { terminals }) =>
    terminals.acknowledge(viewerId, characters),
};

export const terminalFeeds: TopicHandlers<typeof terminalTopics> = {
  async terminals({ sessionId }, emit, { sessions, terminals }) {
    const { cwd } = (await sessions.get(sessionId)).workspace;
    return terminals.watchTabs(cwd, (tabs) => emit({ type: 'snapshot', tabs }));
  },
  terminal: ({ terminalId }, emit, { terminals }) => terminals.view(terminalId, emit),
};
