import { SvelteSet } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { Choices, Focus, Project, SessionSummary } from '../backend/contract';
import { Stored } from '../ui/stored.svelte';
import { isBusy, needsYou, Overview } from './overview.svelte';

const SHOWN_PER_PROJECT = 8;

export interface NavigatorHooks {
  /** The session that was open had no message yet and is gone. Another takes its place. */
  replaced(oldId: string, newId: string): void;
  hasDraft(sessionId: string): boolean;
  report(error: unknown): void;
}

/** Which session the window shows, and which ones the sidebar lists. */
export class Navigator {
  readonly overview = new Overview();
  /** The projects whose older sessions are listed too. */
  readonly unfolded = new SvelteSet<string>();
  readonly #place = new Stored('place', { projectId: '', sessionId: '' });
  readonly #obeyedFocus = new Stored('focus', '');

  constructor(
    private readonly backend: Backend,
    private readonly hooks: NavigatorHooks,
  ) {
    backend.subscribe(
      'overview',
      {},
      (event) => {
        this.overview.apply(event);
        if ('focus' in event && event.focus) this.#obey(event.focus);
        if (event.type === 'snapshot' || event.type === 'session_gone') this.#settle();
      },
      (problem) => (this.overview.problem = problem),
    );
  }

  get active(): SessionSummary | undefined {
    const session = this.overview.session(this.#place.value.sessionId);
    return this.overview.project(session?.projectId) && session;
  }

  get project(): Project | undefined {
    return this.overview.project(this.#place.value.projectId) ?? this.overview.projects?.[0];
  }

  /** All that have something to show: a message, a draft, or the window. */
  sessionsOf({ id: projectId }: Project): SessionSummary[] {
    const matters = ({ id, title }: SessionSummary) =>
      title !== '' || id === this.active?.id || this.hooks.hasDraft(id);
    return this.overview.sessionsOf(projectId).filter(matters);
  }

  listed(project: Project): SessionSummary[] {
    const all = this.sessionsOf(project);
    if (this.unfolded.has(project.id)) return all;
    const pressing = (each: SessionSummary) =>
      each.id === this.active?.id || isBusy(each) || needsYou(each);
    return all.filter((each, index) => index < SHOWN_PER_PROJECT || pressing(each));
  }

  get allListed(): SessionSummary[] {
    return (this.overview.projects ?? []).flatMap((project) => this.listed(project));
  }

  open(sessionId: string, projectId = this.overview.session(sessionId)?.projectId ?? ''): void {
    this.#place.value = { projectId, sessionId };
  }

  /** For a session that may be too old to be listed. */
  async resume(sessionId: string): Promise<void> {
    const { project } = this;
    if (!project) return;
    await this.backend.call('session/start', { folder: project.folder, resume: sessionId });
    this.open(sessionId, project.id);
  }

  /** A session that has had no message yet is used again, so that they do not pile up. */
  async newAgent(project: Project, choices: Choices = {}): Promise<string> {
    const unused = this.overview
      .sessionsOf(project.id)
      .find(({ title, status }) => title === '' && status === 'idle');
    const params = { folder: project.folder, choices };
    const sessionId = unused?.id ?? (await this.backend.call('session/start', params)).sessionId;
    this.open(sessionId, project.id);
    return sessionId;
  }

  async addProject(folder: string): Promise<void> {
    await this.newAgent(await this.backend.call('project/add', { folder }));
  }

  async removeProject({ id }: Project): Promise<void> {
    await this.backend.call('project/remove', { projectId: id });
    this.#settle();
  }

  #obey({ requestId, sessionId }: Focus): void {
    // A reload gets the same request again, and should stay where the user has gone since.
    if (requestId === this.#obeyedFocus.value) return;
    this.#obeyedFocus.value = requestId;
    this.open(sessionId);
  }

  /** Finds something to show if what was shown is gone. */
  #settle(): void {
    const { project } = this;
    if (this.active || !project) return;
    const lost = this.#place.value.sessionId;
    const [newest] = this.sessionsOf(project);
    const unsent = !this.overview.session(lost) && this.hooks.hasDraft(lost);
    if (newest && !unsent) return this.open(newest.id);
    this.newAgent(project).then(
      (sessionId) => unsent && this.hooks.replaced(lost, sessionId),
      (error: unknown) => this.hooks.report(error),
    );
  }
}
