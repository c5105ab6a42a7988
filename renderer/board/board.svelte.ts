import type { Backend } from '../backend/backend.svelte';
import type { Project, Race, SessionSummary, WorktreeView } from '../backend/contract';
import { isLanded, landingOf, needsYou as landingNeedsYou } from '../landing/landings';
import { isBusy, needsYou, type Overview } from '../projects/overview.svelte';
import { racesOf } from '../race/races';
import { clock } from '../ui/clock';
import { Stored } from '../ui/stored.svelte';
import { worktreeOf } from '../worktrees/worktrees.svelte';

export const COLUMNS = ['needs_you', 'working', 'ready', 'landed'] as const;
export type Column = (typeof COLUMNS)[number];

export interface Card {
  session: SessionSummary;
  project: Project;
  worktree: WorktreeView | undefined;
  column: Column;
  /** Whether the card of its race speaks for the agent. */
  isInRace: boolean;
}

export interface RaceOnBoard {
  race: Race;
  project: Project;
  column: Column;
}

/** Time alone takes off the board what has landed, or has no worktree to land from. */
const KEPT_MS = 7 * 24 * 3_600_000;
const MOST_DISMISSED = 1000;
const now = clock(3_600_000);

/** The session's path tells, so that a project without worktrees costs no subscription. */
export function isInWorktree({ cwd, projectId }: SessionSummary): boolean {
  return cwd.replaceAll('\\', '/').includes(`/worktrees/${projectId}/`);
}

/** Which of a machine's agents stand on the board, and where. */
export class Board {
  /** The agents' cards, newest first. */
  readonly cards: Card[];
  readonly races: RaceOnBoard[];
  readonly waiting: Card[];
  /** An agent that goes on working has another mark, and so comes back. */
  readonly #dismissed: Stored<string[]>;

  constructor(
    private readonly backend: Backend,
    private readonly overview: Overview,
    storageSuffix: string,
  ) {
    this.#dismissed = new Stored<string[]>(`board.dismissed${storageSuffix}`, []);
    this.races = $derived((overview.projects ?? []).flatMap((project) => this.#racesOf(project)));
    this.cards = $derived(
      (overview.projects ?? [])
        .flatMap((project) => this.#cardsOf(project))
        .sort((a, b) => b.session.createdAt - a.session.createdAt),
    );
    this.waiting = $derived(
      this.cards.filter(({ column, isInRace }) => column === 'needs_you' && !isInRace),
    );
  }

  dismiss(session: SessionSummary): void {
    this.#dismissed.value = [...this.#dismissed.value, markOf(session)].slice(-MOST_DISMISSED);
  }

  #racesOf(project: Project): RaceOnBoard[] {
    if (!this.overview.sessionsOf(project.id).some(isInWorktree)) return [];
    return racesOf(this.backend, project.folder).map((race) => ({
      race,
      project,
      column: race.finished ? 'ready' : 'working',
    }));
  }

  #cardsOf(project: Project): Card[] {
    const racing = this.races
      .filter((each) => each.project.id === project.id)
      .map(({ race }) => race.id);
    const sessions = this.overview.sessionsOf(project.id).filter(({ title }) => title !== '');
    const spokenFor: Record<string, true> = {};
    return sessions
      .sort((a, b) => b.updatedAt - a.updatedAt)
      .flatMap((session) => {
        const inWorktree = isInWorktree(session);
        const worktree = inWorktree ? worktreeOf(this.backend, project.folder, session) : undefined;
        // Until its new worktree is heard of, the agent would seem to work in the project's folder.
        if (inWorktree && !worktree && session.status === 'working') return [];
        // A worktree has one card, its latest agent's, unless several are at work in it.
        const isSuperseded = worktree !== undefined && worktree.path in spokenFor;
        if (worktree) spokenFor[worktree.path] = true;
        // An attempt keeps a card of its own for as long as there is something to answer on it.
        const asks =
          session.canContinue || session.status === 'approval' || session.status === 'limit';
        const isInRace = racing.includes(worktree?.race ?? '') && !asks;
        const card = { session, project, worktree, isInRace };
        const column = columnOf(this.backend, card);
        if (isBusy(session) || session.status === 'elsewhere') return { ...card, column };

        const isPutAway =
          inWorktree && (!worktree || (worktree.state === 'archived' && column !== 'landed'));
        const isOld = (!worktree || column === 'landed') && now() - session.updatedAt > KEPT_MS;
        const isDismissed = this.#dismissed.value.includes(markOf(session));
        return isSuperseded || isPutAway || isOld || isDismissed ? [] : { ...card, column };
      });
  }
}

function columnOf(backend: Backend, { session, project, worktree }: Omit<Card, 'column'>): Column {
  if (session.status === 'working' || session.status === 'elsewhere') return 'working';
  if (!worktree) return needsYou(session) ? 'needs_you' : 'ready';
  // Whoever has landed the work of an agent that failed has dealt with that failure.
  const landedAt = landingOf(backend, project.folder, worktree)?.at ?? 0;
  const isWaiting = needsYou(session) && session.updatedAt > landedAt;
  if (!isWaiting && isLanded(backend, project.folder, worktree)) return 'landed';
  const isStuck =
    worktree.state === 'missing' || landingNeedsYou(backend, project.folder, worktree);
  return needsYou(session) || isStuck ? 'needs_you' : 'ready';
}

function markOf({ id, updatedAt }: SessionSummary): string {
  return `${id} ${updatedAt}`;
}
