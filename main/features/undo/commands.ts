import type { PluginApi } from '../../core/plugin';
import { pathsToName } from '../../engine/checkpoints/folders';
import { FileHistory } from '../../engine/log/file-history';
import type { Sessions } from '../../engine/session/session';

const strings = {
  undo: "Take back the last turn's file changes, or one file's",
  redo: 'Take back the last undo, revert or rewind',
  fork: 'Go on in a copy of this conversation',
  wholeTurn: 'The whole turn',
};

/** Each has the window show a preview first. */
export function undoCommands(api: PluginApi, sessions: Sessions): void {
  api.registerCommand({
    name: 'undo',
    description: strings.undo,
    argumentHint: '[file]',
    complete(_typed, { session }) {
      const history = new FileHistory(sessions.of(session).journal.log.tree.all);
      const steps = history.standing(history.turns.flatMap(({ checkpoints }) => checkpoints));
      const paths = new Set(pathsToName(steps).reverse());
      return [{ value: '', label: strings.wholeTurn }, ...[...paths].map((value) => ({ value }))];
    },
    run: (path) => ({ action: { type: 'undo', path: path || undefined } }),
  });
  api.registerCommand({
    name: 'redo',
    description: strings.redo,
    run: () => ({ action: { type: 'redo' } }),
  });
  api.registerCommand({
    name: 'fork',
    description: strings.fork,
    run: () => ({ action: { type: 'fork' } }),
  });
}
