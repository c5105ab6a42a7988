import type { OverviewEvent, Project, SessionStatus, AgentSummary } from '../backend/contract';

/** Whether it has a card under "Needs you". */
export function isWaiting({ standing }: AgentSummary): boolean {
  return standing.column === 'needs_you' && standing.card === 'own';
}

export function isBusy({ status }: { status: SessionStatus }): boolean {
  return status === 'working' || status === 'approval';
}

function isPutAway(session: AgentSummary): boolean {
  return session.archived && !isBusy(session);
}

/** The listed projects and their sessions. */
export class Overview {
  /** `undefined` until the engine has answered. */
  projects = $state.raw<Project[]>();
  problem = $state<string>();
  #sessions = $state.raw<AgentSummary[]>([]);

  apply(event: OverviewEvent): void {
    if (event.type === 'snapshot') [this.#sessions, this.problem] = [event.sessions, undefined];
    if (event.type === 'snapshot' || event.type === 'projects') this.projects = event.projects;
    else if (event.type === 'session_gone') this.#replace([event.sessionId], []);
    else if (event.type === 'sessions') {
      this.#replace(
        event.sessions.map(({ id }) => id),
        event.sessions,
      );
    }
  }

  project(id: string | undefined): Project | undefined {
    return this.projects?.find((project) => project.id === id);
  }

  session(id: string): AgentSummary | undefined {
    return this.#sessions.find((session) => session.id === id);
  }

  /** A project's sessions, without the archived ones that are at rest. */
  sessionsOf(projectId: string): AgentSummary[] {
    return this.#allOf(projectId).filter((session) => !isPutAway(session));
  }

  archiveOf(projectId: string): AgentSummary[] {
    return this.#allOf(projectId).filter(isPutAway);
  }

  /** The latest session to start comes first: an order by activity would shuffle under the pointer. */
  #allOf(projectId: string): AgentSummary[] {
    const sessions = this.#sessions.filter((session) => session.projectId === projectId);
    return sessions.sort((a, b) => b.createdAt - a.createdAt);
  }

  #replace(ids: string[], sessions: AgentSummary[]): void {
    this.#sessions = [...this.#sessions.filter(({ id }) => !ids.includes(id)), ...sessions];
  }
}
