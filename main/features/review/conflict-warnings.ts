import type { Dispose } from '../../core/emitter';
import { untilAborted } from '../../core/timing';
import type { Session } from '../../engine/session/session';
import { currentCommit, type Repository } from '../worktrees';
import type { ConflictSide } from './contract';
import type { Forecast, Outlook } from './forecast';
import type { Work } from './forecaster';
import type { ConflictedFile } from './trial-merge';

const TOLD_KEY = 'coppice.toldConflicts';
const MOST_REMEMBERED = 5000;
const FIRST_FORECAST_MS = 2000;
const MOST_FILES_NAMED = 20;
const MOST_LINES_NAMED = 5;

/**
 * Tells each working agent of each conflict once. An idle one is told when it next runs, and so
 * never of a conflict that has passed.
 */
export class ConflictWarnings {
  #stops: Dispose[] = [];

  constructor(
    private readonly repository: Repository,
    private readonly forecast: Forecast,
  ) {}

  /** From then on the agents that work hear of conflicts, with or without a window. */
  async beforeRun(signal: AbortSignal): Promise<void> {
    const patience = AbortSignal.any([signal, AbortSignal.timeout(FIRST_FORECAST_MS)]);
    // A forecast that is slow reaches the agent between two later requests.
    await untilAborted(this.#attend(), patience).catch(() => undefined);
  }

  /** Watches until no agent works. Resolves once the present conflicts have been told. */
  #attend(): Promise<void> {
    const { worktrees, engine } = this.repository;
    if (worktrees.signal.aborted || this.#working.length === 0) return Promise.resolve();
    return new Promise((resolve) => {
      const earlier = this.#stops;
      this.#stops = [
        this.forecast.on((outlook) => {
          const warnings = this.#working.map((session) => warn(session, outlook));
          void Promise.allSettled(warnings).then(() => resolve());
        }),
        engine.sessions.changed.on(() => {
          if (this.#working.length === 0) this.close();
        }),
      ];
      for (const stop of earlier) stop();
    });
  }

  close(): void {
    for (const stop of this.#stops.splice(0)) stop();
  }

  get #working(): Session[] {
    const { projectId } = this.repository.worktrees;
    return [...this.repository.engine.sessions.loaded.values()].filter(
      ({ isRunning, workspace }) =>
        isRunning && workspace.projectId === projectId && workspace.worktreeName !== undefined,
    );
  }
}

async function warn(session: Session, outlook: Outlook): Promise<void> {
  const { handle, workspace } = session;
  const { own } = untold(session, outlook);
  if (!own) return;
  // The forecast may be older than a merge of the base, as a hand-back's. A newer one is then on its way.
  const { path, prepared } = own.worktree;
  if ((await currentCommit(workspace.git.at(path), prepared)) !== own.commit) return;
  const { paragraphs, told } = untold(session, outlook);
  if (paragraphs.length === 0 || !session.isRunning) return;
  handle.setState(TOLD_KEY, [...told].slice(-Math.max(MOST_REMEMBERED, countOf(outlook.clashes))));
  handle.inject(
    `${paragraphs.join('\n\n')}\n\nThis is a forecast, which has changed none of your files. Go on ` +
      'with your task. Avoid the overlap if that costs nothing, and otherwise mention it in your answer.',
  );
}

/** `own` is the agent's work as the forecast saw it, if there is anything to tell. */
function untold({ handle, workspace }: Session, { clashes }: Outlook) {
  let own: Work | undefined;
  const told = new Set(handle.getState(TOLD_KEY) as string[] | undefined);
  const paragraphs: string[] = [];
  for (const { first, second, forkPoint, sides, files } of clashes) {
    const isFirst = first.name === workspace.worktreeName;
    if (!isFirst && second?.name !== workspace.worktreeName) continue;
    const other = (isFirst ? second : first)?.worktree;
    // Once the agent has taken the base in, a conflict in the same file is a new one.
    const opponent = other ? `${other.name} ${other.createdAt}` : forkPoint;
    const fresh = files.filter(({ path }) => !told.has(`${opponent} ${path}`));
    for (const { path } of fresh) told.add(`${opponent} ${path}`);
    if (fresh.length === 0) continue;
    paragraphs.push(describe(sides[isFirst ? 1 : 0], fresh));
    own = isFirst ? first : second;
  }
  return { own, paragraphs, told };
}

const countOf = (clashes: Outlook['clashes']) =>
  clashes.reduce((sum, { files }) => sum + files.length, 0);

function describe(other: ConflictSide, files: ConflictedFile[]): string {
  const whom =
    other.type === 'base'
      ? `the base branch ${other.name}`
      : `those of another agent (${JSON.stringify(other.title)}, in the worktree ${other.name})`;
  const named = files.slice(0, MOST_FILES_NAMED).map(({ path, kind, hunks }) => {
    const lines = hunks.slice(0, MOST_LINES_NAMED).map(({ line }) => line);
    const detail = lines.length > 0 ? `, near line ${lines.join(', ')}` : DETAILS[kind];
    return `- ${path}${detail}`;
  });
  if (files.length > named.length) named.push(`- ${files.length - named.length} more files`);
  return `Your changes will conflict with ${whom} in:\n${named.join('\n')}`;
}

const DETAILS: Record<ConflictedFile['kind'], string> = {
  lines: '',
  binary: ', a binary file',
  deleted: ', which one side deletes',
  moved: ', which one side moves',
  other: '',
};
