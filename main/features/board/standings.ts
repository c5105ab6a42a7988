// Keeps the standings of the listed agents up to date, for one watcher.
import { Emitter, type Dispose } from '../../core/emitter';
import { areAlike } from '../../core/json';
import type { SessionSummary } from '../../engine/workspace/contract';
import { belongsTo } from '../../engine/workspace/worktree-belonging';
import { slashed } from '../../platform/files/real-path';
import type { AgentSummary } from './contract';
import { standingOf } from './standing';
import { ProjectWork, type WorkIn } from './work';

export interface Sources {
  /** `undefined` if the project, or its repository, is gone. */
  workOf(projectId: string): Promise<ProjectWork | undefined>;
  isSettling(sessionId: string): boolean;
  /** The id of a project in which an agent has ceased to settle. */
  settled: Emitter<string>;
}

/** The path tells, so that a project without worktrees costs no watch. */
function isInWorktree({ cwd, projectId }: SessionSummary): boolean {
  return slashed(cwd).includes(`/worktrees/${projectId}/`);
}

export class Standings {
  readonly #agents = new Map<string, AgentSummary>();
  readonly #projects = new Map<string, { work?: ProjectWork; isOpen: Promise<unknown> }>();
  /** The agents whose worktree has been looked for since they were first seen. */
  readonly #sought = new Set<string>();
  readonly #stops: Dispose[];
  #isClosed = false;

  constructor(
    private readonly sources: Sources,
    private readonly onChange: (agents: AgentSummary[]) => void,
  ) {
    this.#stops = [sources.settled.on((projectId) => this.#tellOf(projectId))];
  }

  get all(): AgentSummary[] {
    return [...this.#agents.values()];
  }

  /** Returns them with their standings, and the other agents whose standings have changed by that. */
  update(summaries: SessionSummary[]): AgentSummary[] {
    const inWorktrees = summaries.filter(isInWorktree);
    const unseen = inWorktrees.filter(
      ({ id, projectId }) => !this.#agents.has(id) || !this.#projects.has(projectId),
    );
    for (const summary of summaries)
      this.#agents.set(summary.id, {
        ...summary,
        standing: standingOf({ agent: summary, now: Date.now() }),
      });
    for (const projectId of new Set(unseen.map((each) => each.projectId)))
      void this.#seek(
        projectId,
        unseen.filter((each) => each.projectId === projectId),
      );
    const folders = new Set(inWorktrees.map(({ cwd }) => cwd));
    const changed = this.#rederive(({ cwd }) => folders.has(cwd));
    const ids = new Set([...summaries, ...changed].map(({ id }) => id));
    return [...ids].flatMap((id) => this.#agents.get(id) ?? []);
  }

  delete(sessionId: string): void {
    const { projectId } = this.#agents.get(sessionId) ?? {};
    this.#agents.delete(sessionId);
    this.#sought.delete(sessionId);
    if (projectId) this.#tellOf(projectId);
  }

  close(): void {
    this.#isClosed = true;
    for (const stop of this.#stops.splice(0)) stop();
  }

  /** A worktree that the latest reading lacks may be newer than that. */
  async #seek(projectId: string, agents: SessionSummary[]): Promise<void> {
    const project = this.#projects.get(projectId) ?? this.#open(projectId);
    await project.isOpen;
    if (agents.some((agent) => !this.#workIn(agent))) await project.work?.catchUp();
    for (const { id } of agents) this.#sought.add(id);
    this.#tellOf(projectId);
  }

  #open(projectId: string) {
    const project: { work?: ProjectWork; isOpen: Promise<unknown> } = {
      isOpen: this.sources.workOf(projectId).then((work) => {
        // The next news of one of its agents has it tried again.
        if (!work) this.#projects.delete(projectId);
        if (!work || this.#isClosed) return;
        project.work = work;
        this.#stops.push(work.watch(() => this.#tellOf(projectId)));
      }),
    };
    this.#projects.set(projectId, project);
    return project;
  }

  #workIn(agent: SessionSummary): WorkIn | undefined {
    const all = this.#projects.get(agent.projectId)?.work?.latest;
    return all?.find(({ worktree }) => belongsTo(agent, worktree));
  }

  #tellOf(projectId: string): void {
    if (this.#isClosed) return;
    const changed = this.#rederive((agent) => agent.projectId === projectId && isInWorktree(agent));
    if (changed.length > 0) this.onChange(changed);
  }

  /** Returns those whose standing has changed. */
  #rederive(isConcerned: (agent: SessionSummary) => boolean): AgentSummary[] {
    const latestFirst = this.all.filter(isConcerned).sort((a, b) => b.updatedAt - a.updatedAt);
    const spokenFor = new Set<WorkIn>();
    return latestFirst.flatMap((agent) => {
      const found = this.#workIn(agent);
      const isSuperseded = found && spokenFor.has(found);
      if (found && agent.title && !agent.archived) spokenFor.add(found);
      const isRead = this.#projects.get(agent.projectId)?.work?.latest !== undefined;
      const absent = isRead ? 'removed' : 'unreadable';
      const work = found ?? (this.#sought.has(agent.id) ? absent : 'unread');
      const isSettling = this.sources.isSettling(agent.id);
      const standing = standingOf({ agent, work, isSuperseded, isSettling, now: Date.now() });
      if (areAlike(standing, agent.standing)) return [];
      const changed = { ...agent, standing };
      this.#agents.set(agent.id, changed);
      return changed;
    });
  }
}
