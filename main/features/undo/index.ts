import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import { undoCommands } from './commands';
import { restoreCommands } from './contract';
import { cutAt } from './cut';
import { Restorer } from './restorer';
import { settleRestores } from './writing';

export { whileRestoring, writeRestore } from './writing';

export function createUndo(engine: EngineApi): Feature {
  const { home, environment, sessions } = engine;

  const commands = commandRoutes(restoreCommands, {
    async 'restore/preview'({ sessionId, ...request }) {
      const session = await sessions.getInFolder(sessionId);
      await session.catchUp();
      return new Restorer(session).preview(request);
    },

    'restore/diff': async ({ sessionId, path, ...request }) =>
      new Restorer(await sessions.get(sessionId)).diff(request, path),

    'restore/apply': async ({ sessionId, ...request }) =>
      new Restorer(await sessions.getInFolder(sessionId)).apply(request),

    async 'session/fork'({ sessionId, entryId }) {
      const session = await sessions.get(sessionId);
      await session.catchUp();
      if (entryId) await session.journal.log.recall(entryId);
      const { branch } = session.journal.log;
      const { kept, draft } = entryId ? cutAt(branch, entryId) : { kept: branch, draft: null };
      return { sessionId: (await sessions.copy(session, kept)).id, draft };
    },
  });

  return {
    name: 'undo',
    commands,
    plugin: (api) => undoCommands(api, sessions),
    settleSteps: (projectId) => settleRestores(home, projectId, environment),
  };
}
