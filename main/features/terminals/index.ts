import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { existingFolder } from '../../engine/workspace/projects';
import { terminalCommands, terminalTopics } from './contract';
import { Terminals } from './terminals';

export type { Terminals } from './terminals';

export function createTerminals(engine: EngineApi): Feature & { terminals: Terminals } {
  const { sessions } = engine;
  const terminals = new Terminals(engine.home);

  const commands = commandRoutes(terminalCommands, {
    async 'terminal/open'({ sessionId, unlessOpen, ...size }) {
      const { workspace, checkpoints } = await sessions.getInFolder(sessionId);
      await existingFolder(workspace.cwd);
      const onUse = () =>
        checkpoints.writers.enter({ paths: [workspace.checkout?.path ?? workspace.cwd] });
      return terminals.open(workspace, size, { unlessOpen, onUse });
    },
    'terminal/write': ({ terminalId, data }) => terminals.get(terminalId).write(data),
    'terminal/resize': ({ terminalId, ...size }) => terminals.get(terminalId).resize(size),
    'terminal/close': ({ terminalId }) => terminals.close(terminalId),
    'terminal/acknowledge': ({ viewerId, characters }) =>
      terminals.acknowledge(viewerId, characters),
  });

  const topics = topicRoutes(terminalTopics, {
    async terminals({ sessionId }, emit) {
      const { cwd } = (await sessions.get(sessionId)).workspace;
      return terminals.watchTabs(cwd, (tabs) => emit({ type: 'snapshot', tabs }));
    },
    terminal: ({ terminalId }, emit) => terminals.view(terminalId, emit),
  });

  return {
    name: 'terminals',
    commands,
    topics,
    terminals,
    settingsSaved: () => terminals.followSettings(),
    close: () => terminals.closeAll(),
  };
}
