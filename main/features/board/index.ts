import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import { sinceChanges } from '../../engine/checkpoints/comparison';
import { FileHistory } from '../../engine/log/file-history';
import type { Session } from '../../engine/session/session';
import { DEFAULTS } from '../../platform/config/schema';
import { listChanges } from '../../platform/git/changes';
import { costOf } from '../usage';
import { boardCommands, type Figures } from './contract';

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

async function figuresOf(session: Session): Promise<Figures> {
  // A worktree's lines are measured against its base, whoever wrote them.
  const inWorktree = session.workspace.worktreeName !== undefined;
  const [cost, lines] = await Promise.all([
    costOf(session),
    // Old checkpoints get pruned.
    inWorktree ? null : linesOf(session).catch(() => null),
  ]);
  return { cost, lines };
}

async function linesOf({ journal, checkpoints }: Session): Promise<Figures['lines']> {
  const changes = new FileHistory(journal.log.tree.all).turns.flatMap((turn) =>
    turn.checkpoints.flatMap((checkpoint) => checkpoint.changes),
  );
  if (changes.length === 0) return { files: 0, added: 0, removed: 0 };
  const { files, omitted } = await listChanges(sinceChanges(checkpoints.store, changes));
  const sum = (key: 'added' | 'removed') => files.reduce((total, file) => total + file[key], 0);
  return { files: files.length + omitted, added: sum('added'), removed: sum('removed') };
}
