import { SvelteSet } from 'svelte/reactivity';
import { startParams, type StartChoices } from '../agents/choices';
import type { Backend } from '../backend/backend.svelte';
import type { Focus, Project, AgentSummary } from '../backend/contract';
import type { Draft } from '../composer/draft.svelte';
import { Stored } from '../ui/stored.svelte';
import { isWaiting, Overview } from './overview.svelte';
import { Unsent } from './unsent';

const SHOWN_PER_PROJECT = 8;

export interface NavigatorHooks {
  /** Keeps what is remembered of one machine apart from the others'. */
  storageSuffix: string;
  onBoard: Stored<boolean>;
  /** Whether the window shows this machine, and not another. */
  isCurrent(): boolean;
  makeCurrent(): void;
  /** Is called while the session that is being left is still the active one. */
  turningTo(sessionId: string): void;
  draftOf: (sessionId: string) => Draft;
  changed(session: AgentSummary): void;
  offerSessions(resuming: NonNullable<Focus['resuming']>): void;
  report(error: unknown): void;
}

/** Which of a machine's sessions the window shows, and which ones the sidebar lists. */
export class Navigator {
  readonly overview = new Overview();
  /** The projects whose older sessions are listed too. */
  readonly unfolded = new SvelteSet<string>();
  readonly unsent: Unsent;
  /** Resolves when the projects are first known. */
  readonly loaded: Promise<void>;
  readonly #place: Stored<{ projectId: string; sessionId: string }>;
  readonly #obeyedFocus: Stored<string>;

  constructor(
    private readonly backend: Backend,
    private readonly hooks: NavigatorHooks,
  ) {
    const { storageSuffix } = hooks;
    this.#place = new Stored(`place${storageSuffix}`, { projectId: '', sessionId: '' });
    this.#obeyedFocus = new Stored(`focus${storageSuffix}`, '');
    this.unsent = new Unsent(backend, this.overview, hooks.draftOf, storageSuffix);
    const report = (error: unknown) => hooks.report(error);
    let arrived: () => void;
    this.loaded = new Promise((resolve) => (arrived = resolve));
    backend.subscribe(
      'overview',
      {},
      (event) => {
        this.overview.apply(event);
        if (this.overview.projects) arrived();
        if ('focus' in event && event.focus) this.#obey(event.focus);
        for (const session of 'sessions' in event ? event.sessions : []) {
          this.unsent.follow(session);
          hooks.changed(session);
        }
        if (event.type === 'snapshot') this.#recover().catch(report);
        else if (event.type === 'session_gone') this.#settle().catch(report);
      },
      (problem) => (this.overview.problem = problem),
    );
  }

  get showsBoard(): boolean {
    return this.hooks.onBoard.value && this.project !== undefined;
  }

  /** The active session, unless the board or another machine's covers it. */
  get shown(): AgentSummary | undefined {
    return this.showsBoard || !this.hooks.isCurrent() ? undefined : this.active;
  }

  get active(): AgentSummary | undefined {
    const session = this.overview.session(this.#place.value.sessionId);
    return this.overview.project(session?.projectId) && session;
  }

  get project(): Project | undefined {
    return this.overview.project(this.#place.value.projectId) ?? this.overview.projects?.[0];
  }

  /** The sessions that have a message, a revert or a draft, and the one on screen. */
  sessionsOf({ id: projectId }: Project): AgentSummary[] {
    const matters = ({ id, title, holdsRestore }: AgentSummary) =>
      title !== '' || holdsRestore || id === this.active?.id || !this.hooks.draftOf(id).isEmpty;
    return this.overview.sessionsOf(projectId).filter(matters);
  }

  listed(project: Project): AgentSummary[] {
    const all = this.sessionsOf(project);
    if (this.unfolded.has(project.id)) return all;
    const pressing = (each: AgentSummary) =>
      each.id === this.active?.id || each.standing.column === 'working' || isWaiting(each);
    return all.filter((each, index) => index < SHOWN_PER_PROJECT || pressing(each));
  }

  get allListed(): AgentSummary[] {
    return (this.overview.projects ?? []).flatMap((project) => this.listed(project));
  }

  open(sessionId: string, projectId = this.overview.session(sessionId)?.projectId ?? ''): void {
    this.hooks.turningTo(sessionId);
    this.#place.value = { projectId, sessionId };
    this.hooks.onBoard.value = false;
    this.hooks.makeCurrent();
  }

  openBoard(): void {
    this.hooks.onBoard.value = true;
  }

  /** Opens a session that may be too old to be listed. */
  async resume(sessionId: string): Promise<void> {
    const { project } = this;
    if (!project) return;
    // A session with no message yet is known, but has no file to be found by.
    if (!this.overview.session(sessionId))
      await this.backend.call('session/start', { folder: project.folder, resume: sessionId });
    this.open(sessionId, project.id);
  }

  /** Always starts a session: an unused one may have been given a mode that is not meant here. */
  async newAgent(
    project: Project,
    choices: StartChoices = {},
    folder = project.folder,
  ): Promise<string> {
    const { sessionId } = await this.backend.call('session/start', {
      folder,
      ...startParams(choices),
    });
    this.open(sessionId, project.id);
    return sessionId;
  }

  async addProject(folder: string): Promise<void> {
    await this.newAgent(await this.backend.call('project/add', { folder }));
  }

  async removeProject({ id }: Project): Promise<void> {
    await this.backend.call('project/remove', { projectId: id });
    await this.#settle();
  }

  #obey({ requestId, sessionId, resuming }: Focus): void {
    // A reload gets the same request again, and should stay where the user has gone since.
    if (requestId === this.#obeyedFocus.value) return;
    this.#obeyedFocus.value = requestId;
    this.open(sessionId);
    if (resuming) this.hooks.offerSessions(resuming);
  }

  async #recover(): Promise<void> {
    const replaced = await this.unsent.recover((error) => this.hooks.report(error));
    const place = this.#place.value;
    this.#place.value = { ...place, sessionId: replaced.get(place.sessionId) ?? place.sessionId };
    await this.#settle();
  }

  /** Finds something to show if what was shown is gone. The board, if it is up, stays. */
  async #settle(): Promise<void> {
    const { project } = this;
    if (this.active || !project) return;
    const before = this.#place.value;
    const sessionId =
      this.sessionsOf(project)[0]?.id ??
      (await this.backend.call('session/start', { folder: project.folder })).sessionId;
    if (this.#place.value === before) this.#place.value = { projectId: project.id, sessionId };
  }
}
