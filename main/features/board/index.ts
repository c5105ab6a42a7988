import { Emitter } from '../../core/emitter';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import { sinceChanges } from '../../engine/checkpoints/comparison';
import { FileHistory } from '../../engine/log/file-history';
import { listSessions, type SavedSession } from '../../engine/log/listing';
import type { Session } from '../../engine/session/session';
import { savedSummaryOf } from '../../engine/session/summary';
import type { SessionSummary } from '../../engine/workspace/contract';
import { DEFAULTS } from '../../platform/config/schema';
import { inBatches } from '../../platform/files/entries';
import { listChanges } from '../../platform/git/changes';
import type { CheckAfter } from '../checks';
import { relabel } from '../history';
import { costOf } from '../usage';
import { perRepository } from '../worktrees';
import { boardCommands, boardTopics, type AgentSummary, type Figures } from './contract';
import { markOf } from './standing';
import { Standings, type Sources } from './standings';
import { ProjectWork, type Needs } from './work';

export { markOf } from './standing';

export function createBoard(engine: EngineApi, needs: Needs & { checkAfter: CheckAfter }): Feature {
  const { home, projects, sessions, overview } = engine;
  const sources = sourcesOf(engine, needs);

  /** As they are once every worktree has been read. */
  async function withStandings(summaries: SessionSummary[]): Promise<AgentSummary[]> {
    let look = () => {};
    const standings = new Standings(sources, () => look());
    standings.update(summaries);
    await new Promise<void>((resolve) => {
      look = () => standings.all.some(({ standing }) => standing.state === 'loading') || resolve();
      look();
    });
    standings.close();
    return standings.all;
  }

  const topics = topicRoutes(boardTopics, {
    async overview(_params, emit) {
      const standings = new Standings(sources, (changed) =>
        emit({ type: 'sessions', sessions: changed }),
      );
      const stop = await overview.subscribe((event) => {
        if (event.type === 'session_gone') standings.delete(event.sessionId);
        emit(
          'sessions' in event ? { ...event, sessions: standings.update(event.sessions) } : event,
        );
      });
      return () => {
        stop();
        standings.close();
      };
    },
  });

  const commands = commandRoutes(boardCommands, {
    async 'board/standings'({ folder }) {
      const project = await projects.identify(folder);
      const saved = await listSessions(home.sessionsFolder(project.id));
      const summaryOf = async (each: SavedSession) =>
        sessions.loaded.get(each.id)?.summary ?? savedSummaryOf(each, project.id);
      const agents = await withStandings(await inBatches(saved, summaryOf));
      return Object.fromEntries(agents.map(({ id, standing }) => [id, standing]));
    },

    async 'board/dismiss'({ sessionId }) {
      const session = await sessions.get(sessionId);
      const [agent] = await withStandings([session.summary]);
      if (agent) await relabel(engine, sessionId, { dismissed: markOf(agent, agent.standing) });
    },

    'session/figures': async ({ sessionId }) => figuresOf(await sessions.get(sessionId)),

    async 'session/defaults'(params) {
      const { id, folder } = await projects.identify(params.folder);
      const { settings } = await (await sessions.workspace(id, folder)).reloadConfiguration();
      const { model, thinking, permissions } = settings;
      return { model, thinking, mode: permissions?.mode ?? DEFAULTS.mode };
    },
  });

  return { name: 'board', commands, topics };
}

function sourcesOf(
  { projects, sessions }: EngineApi,
  needs: Needs & { checkAfter: CheckAfter },
): Sources {
  const workIn = perRepository((repository) => new ProjectWork(repository, needs));
  const settled = new Emitter<string>();
  /** From the start of a turn in a worktree until its files, and their check, have been read. */
  const settling = new Map<string, { isAtWork: boolean }>();

  async function settle(session: Session, turn: object): Promise<void> {
    const { repository } = await needs.repositories.of(session.workspace);
    const { worktreeName } = session.workspace;
    await needs.checkAfter(session);
    if (settling.get(session.id) === turn) await workIn(repository).catchUp(worktreeName);
  }

  sessions.changed.on((session) => {
    const { id, isAtWork, workspace } = session;
    if (workspace.worktreeName === undefined || isAtWork === (settling.get(id)?.isAtWork ?? false))
      return;
    const turn = { isAtWork };
    settling.set(id, turn);
    if (isAtWork) return;
    void Promise.allSettled([settle(session, turn)]).then(() => {
      if (settling.get(id) === turn) settling.delete(id);
      settled.emit(workspace.projectId);
    });
  });

  return {
    settled,
    isSettling: (sessionId) => settling.has(sessionId),
    workOf: (projectId) =>
      projects
        .folderOf(projectId)
        .then(async (folder) => workIn((await needs.repositories.at(folder)).repository))
        .catch(() => undefined),
  };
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
