import type { Backend } from '../backend/backend.svelte';
import type { AgentSummary, Column, Project, Race, SessionSummary } from '../backend/contract';
import type { Overview } from '../projects/overview.svelte';
import { live } from '../ui/live.svelte';

export const COLUMNS: Column[] = ['needs_you', 'working', 'ready', 'landed'];

export interface Card {
  session: AgentSummary;
  project: Project;
  column: Column;
  /** Whether the card of its race speaks for the agent. */
  isInRace: boolean;
}

export interface RaceOnBoard {
  race: Race;
  project: Project;
  column: Column;
}

/** The session's path tells, so that a project without worktrees costs no subscription. */
export function isInWorktree({ cwd, projectId }: SessionSummary): boolean {
  return cwd.replaceAll('\\', '/').includes(`/worktrees/${projectId}/`);
}

/** A machine's agents that have a card, and its races. The engine says where each stands. */
export class Board {
  /** Newest first. */
  readonly cards: Card[];
  readonly races: RaceOnBoard[];
  readonly waiting: Card[];
  /** An empty column means nothing yet. */
  readonly isLoading: boolean;

  constructor(
    backend: Backend,
    readonly overview: Overview,
  ) {
    const projects = $derived(
      (overview.projects ?? []).map((project) => {
        const sessions = overview.sessionsOf(project.id);
        const mayRace = backend.may('races') && sessions.some(isInWorktree);
        const races = mayRace ? live(backend, 'races', { folder: project.folder })?.races : [];
        return { project, sessions, races };
      }),
    );
    this.races = $derived(
      projects.flatMap(({ project, races = [] }) =>
        races.map((race) => ({ race, project, column: race.finished ? 'ready' : 'working' })),
      ),
    );
    this.cards = $derived(
      projects
        .flatMap(({ project, sessions }) =>
          sessions.flatMap((session) => {
            const { card, column } = session.standing;
            return card && column ? { session, project, column, isInRace: card === 'race' } : [];
          }),
        )
        .sort((a, b) => b.session.createdAt - a.session.createdAt),
    );
    this.waiting = $derived(
      this.cards.filter(({ column, isInRace }) => column === 'needs_you' && !isInRace),
    );
    this.isLoading = $derived(
      !overview.projects ||
        projects.some(({ sessions, races }) =>
          sessions.some(
            ({ standing }) => standing.state === 'loading' || (!races && standing.card === 'race'),
          ),
        ),
    );
  }
}
