import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import { DEFAULTS } from '../../platform/config/schema';
import { boardCommands } from './contract';
import { figuresOf } from './figures';

export function createBoard(engine: EngineApi): Feature {
  const { projects, sessions } = engine;

  const commands = commandRoutes(boardCommands, {
    'session/figures': async ({ sessionId }) => figuresOf(await sessions.get(sessionId)),

    async 'session/defaults'(params) {
      const { id, folder } = await projects.identify(params.folder);
      const { settings } = await (await sessions.workspace(id, folder)).reloadConfiguration();
      const { model, thinking, permissions } = settings;
      return { model, thinking, mode: permissions?.mode ?? DEFAULTS.mode };
    },
  });

  return { name: 'board', commands };
}
