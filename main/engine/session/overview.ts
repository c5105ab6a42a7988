import { randomUUID } from 'node:crypto';
import { watch, type FSWatcher } from 'node:fs';
import { mkdir, stat } from 'node:fs/promises';
import pLimit from 'p-limit';
import { Emitter, type Dispose } from '../../core/emitter';
import { areAlike } from '../../core/json';
import { Coalescer } from '../../core/timing';
import type { Home } from '../../platform/config/home';
import { ignoreMissing } from '../../platform/files/entries';
import { labelledIdOf } from '../log/labels';
import { describeSession, listSessions, logPath, sessionIdOf } from '../log/listing';
import type { Focus, ListEvent, Project, SessionSummary } from '../workspace/contract';
import type { Projects } from '../workspace/projects';
import type { Session, Sessions } from './session';
import { savedSummaryOf } from './summary';

const MOST_LISTED_PER_PROJECT = 200;
const SETTLE_MS = 150;

/** The listed projects and a summary of each session, also of those that other processes run. */
export class Overview {
  /** Whether a window has asked for it. One that is closed again will be back for the results. */
  hasBeenShown = false;
  readonly #events = new Emitter<ListEvent>();
  readonly #summaries = new Map<string, SessionSummary>();
  readonly #watchers = new Map<string, FSWatcher | undefined>();
  /** Project ids by the id of a session whose log or label has been written to. */
  readonly #touched = new Map<string, string>();
  readonly #rereader = new Coalescer(SETTLE_MS, () => this.#rereadTouched());
  readonly #relister = new Coalescer(SETTLE_MS, () => this.reloadProjects().catch(() => undefined));
  #projectsWatch: Promise<FSWatcher | undefined> | undefined;
  #listed: Project[] = [];
  #focus: Focus | null = null;
  readonly #inTurn = pLimit(1);

  constructor(
    private readonly home: Home,
    private readonly projects: Projects,
    private readonly sessions: Sessions,
  ) {
    sessions.changed.on((session) => this.#update([session.summary]));
    sessions.gone.on((id) => this.#drop(id));
  }

  async subscribe(listener: (event: ListEvent) => void): Promise<Dispose> {
    this.hasBeenShown = true;
    await (this.#projectsWatch ??= watchIfAble(this.home.projectsFolder, () =>
      this.#relister.request(),
    ));
    await this.reloadProjects();
    const sessions = [...this.#summaries.values()];
    listener({ type: 'snapshot', projects: this.#listed, sessions, focus: this.#focus });
    return this.#events.on(listener);
  }

  focus(sessionId: string, resuming?: Focus['resuming']): void {
    this.#focus = { requestId: randomUUID(), sessionId, resuming };
    this.#events.emit({ type: 'focus', focus: this.#focus });
  }

  reloadProjects(): Promise<void> {
    // Nobody would see it, and the first to look reloads.
    if (!this.hasBeenShown) return Promise.resolve();
    return this.#inTurn(async () => {
      const projects = await this.projects.list();
      for (const { id } of projects) if (!this.#watchers.has(id)) await this.#follow(id);
      if (areAlike(projects, this.#listed)) return;
      this.#events.emit({ type: 'projects', projects: (this.#listed = projects) });
    });
  }

  async close(): Promise<void> {
    (await this.#projectsWatch)?.close();
    this.#relister.cancel();
    await this.#inTurn(() => {});
    this.#rereader.cancel();
    for (const watcher of this.#watchers.values()) watcher?.close();
  }

  async #follow(projectId: string): Promise<void> {
    const folder = this.home.sessionsFolder(projectId);
    this.#watchers.set(projectId, await this.#watch(folder, projectId));
    const all = await listSessions(folder);
    const saved = [false, true].flatMap((archived) =>
      all.filter((each) => each.archived === archived).slice(0, MOST_LISTED_PER_PROJECT),
    );
    const summaries = await Promise.all(saved.map((each) => savedSummaryOf(each, projectId)));
    this.#update(summaries.filter(({ id }) => !this.sessions.loaded.has(id)));
  }

  #watch(folder: string, projectId: string): Promise<FSWatcher | undefined> {
    return watchIfAble(folder, (name) => {
      const [logged, labelled] = [sessionIdOf(name), labelledIdOf(name)];
      const id = logged ?? labelled;
      if (!id || (logged && this.sessions.loaded.get(id)?.isRunning)) return;
      this.#touched.set(id, projectId);
      this.#rereader.request();
    });
  }

  async #rereadTouched(): Promise<void> {
    const touched = [...this.#touched];
    this.#touched.clear();
    await Promise.allSettled(touched.map(([id, projectId]) => this.#reread(id, projectId)));
  }

  async #reread(id: string, projectId: string): Promise<void> {
    const loaded = this.sessions.loaded.get(id);
    const path = logPath(this.home.sessionsFolder(projectId), id);
    if (loaded) return this.#refresh(loaded, path);
    const saved = await describeSession(path);
    if (saved) this.#update([await savedSummaryOf(saved, projectId)]);
    else this.#drop(id);
  }

  async #refresh(session: Session, path: string): Promise<void> {
    const { log } = session.journal;
    const isGone = !(await stat(path).catch(ignoreMissing));
    if (isGone && !session.isRunning && !log.isHeld) return this.sessions.forget(session.id);
    await session.journal.rereadLabel();
    if (session.isRunning) session.publish();
    else await session.catchUp();
  }

  #drop(sessionId: string): void {
    if (this.#summaries.delete(sessionId)) this.#events.emit({ type: 'session_gone', sessionId });
  }

  #update(summaries: SessionSummary[]): void {
    const sessions = summaries.filter((each) => !areAlike(each, this.#summaries.get(each.id)));
    for (const summary of sessions) this.#summaries.set(summary.id, summary);
    if (sessions.length > 0) this.#events.emit({ type: 'sessions', sessions });
  }
}

/** Without a watch, all that is lost is the live view of other processes. */
async function watchIfAble(folder: string, onChange: (name: string) => void) {
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const watcher = watch(folder, (_event, name) => onChange(name ?? ''));
    return watcher.on('error', () => watcher.close());
  } catch {
    return undefined;
  }
}
