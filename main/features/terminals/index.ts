import { messageOf } from '../../core/text/phrase';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { existingFolder } from '../../engine/workspace/projects';
import { terminalCommands, terminalTopics } from './contract';
import { savedFolder } from './saved-terminals';
import { Terminals, type ShellPlace } from './terminals';

export type { Terminals } from './terminals';

export function createTerminals(engine: EngineApi): Feature & { terminals: Terminals } {
  const { sessions } = engine;
  const terminals = new Terminals(engine.home, (error) =>
    engine.log.write('error', `A terminal could not be saved or restored: ${messageOf(error)}`),
  );

  async function shellPlaceOf(sessionId: string): Promise<ShellPlace> {
    const { workspace, checkpoints } = await sessions.getInFolder(sessionId);
    const { cwd, environment, projectId, checkout } = workspace;
    await existingFolder(cwd);
    return {
      cwd,
      environment,
      savedIn: savedFolder(engine.home, projectId, checkout?.path),
      onUse: () => checkpoints.writers.enter({ paths: [checkout?.path ?? cwd] }),
    };
  }

  const commands = commandRoutes(terminalCommands, {
    'terminal/open': async ({ sessionId, columns, rows, ...options }) =>
      terminals.openShell(await shellPlaceOf(sessionId), { columns, rows }, options),
    'terminal/write': ({ terminalId, data }) => terminals.get(terminalId).write(data),
    'terminal/resize': ({ terminalId, ...size }) => terminals.get(terminalId).resize(size),
    'terminal/close': ({ terminalId }) => terminals.close(terminalId),
    'terminal/acknowledge': ({ viewerId, characters }) =>
      terminals.acknowledge(viewerId, characters),
  });

  const topics = topicRoutes(terminalTopics, {
    async terminals({ sessionId }, emit) {
      const { cwd } = (await sessions.get(sessionId)).workspace;
      // Where no shell can start, opening one says why.
      const place = await shellPlaceOf(sessionId).catch(() => undefined);
      if (place) await terminals.restore(place);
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
