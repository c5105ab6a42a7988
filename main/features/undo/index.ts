import type { PluginApi } from '../../core/plugin';
import { msg } from '../../core/text/phrase';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import { pathsToName } from '../../engine/checkpoints/folders';
import { FileHistory } from '../../engine/log/file-history';
import type { Sessions } from '../../engine/session/session';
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

/** Each command has the window show a preview first. */
function undoCommands(api: PluginApi, sessions: Sessions): void {
  api.registerCommand({
    name: 'undo',
    description: msg`Take back the last turn's file changes, or one file's`,
    argumentHint: '[file]',
    complete(_typed, { session }) {
      const history = new FileHistory(sessions.of(session).journal.log.tree.all);
      const steps = history.standing(history.turns.flatMap(({ checkpoints }) => checkpoints));
      const paths = new Set(pathsToName(steps).reverse());
      return [{ value: '', label: msg`The whole turn` }, ...[...paths].map((value) => ({ value }))];
    },
    run: (path) => ({ action: { type: 'undo', path: path || undefined } }),
  });
  api.registerCommand({
    name: 'redo',
    description: msg`Take back the last undo, revert or rewind`,
    run: () => ({ action: { type: 'redo' } }),
  });
  api.registerCommand({
    name: 'fork',
    description: msg`Go on in a copy of this conversation`,
    run: () => ({ action: { type: 'fork' } }),
  });
}
