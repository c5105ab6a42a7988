import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { Emitter } from '../../core/emitter';
import { CoppiceError, ignoreMissing } from '../../core/errors';
import { parentIdOf } from '../../features/subagents/logs';
import { SUBAGENT_KEY } from '../../features/subagents/records';
import { isInside } from '../../platform/files/real-path';
import { Checkpoints } from '../checkpoints/checkpoints';
import { UnsavedStores } from '../checkpoints/unsaved-stores';
import { LOG_VERSION, type Entry, type Header } from '../log/entries';
import { logPath } from '../log/listing';
import { SessionLog } from '../log/log';
import { SessionProjection } from '../log/projection';
import { removeSession } from '../log/removal';
import { readDenials } from '../permissions/policy';
import type { Project } from '../workspace/contract';
import type { Projects } from '../workspace/projects';
import { Workspace, type EngineContext } from '../workspace/workspace';
import {
  isAmongWorktrees,
  refuseIfWorktreeIsGone,
  worktreeOf,
} from '../workspace/worktree-belonging';
import { Records } from '../workspace/worktree-records';
import { AgentSession } from './agent-session';
import { QUEUE_KEY } from './inbox';
import { labelOf, rereadLabel } from './labels';
import { PROFILE_KEY, profileIn, type Origin, type Profile } from './profile';

const MOST_UNUSED_IN_MEMORY = 10;
const NOT_COPIED = [QUEUE_KEY, SUBAGENT_KEY, PROFILE_KEY];

/** The sessions that are in memory, and their workspaces. */
export class Sessions {
  /** A session's summary may have changed. */
  readonly changed = new Emitter<AgentSession>();
  /** The id of a session that has been deleted. */
  readonly gone = new Emitter<string>();
  /** May hold a run back, or refuse it. */
  beforeRun: (workspace: Workspace, signal: AbortSignal) => Promise<void> = () => Promise.resolve();
  /** Least recently used first. */
  readonly #loaded = new Map<string, AgentSession>();
  readonly #loading = new Map<string, Promise<AgentSession>>();
  readonly #checkpoints = new Map<Workspace, { saved?: Checkpoints; unsaved?: Checkpoints }>();
  readonly #unsavedStores: UnsavedStores;
  readonly #workspaces = new Map<string, Promise<Workspace>>();
  /** Those whose folder is gone. Each is closed when its last session leaves the memory. */
  readonly #deserted = new Map<string, Workspace>();

  constructor(
    private readonly engine: EngineContext,
    private readonly projects: Projects,
  ) {
    this.#unsavedStores = new UnsavedStores(engine.home);
  }

  get loaded(): ReadonlyMap<string, AgentSession> {
    return this.#loaded;
  }

  async create(
    { id: projectId, folder: cwd }: Project,
    { saved = true } = {},
  ): Promise<AgentSession> {
    const workspace = await this.workspace(projectId, cwd);
    if (!saved) await this.#unsavedStores.claim();
    const log = newLog(workspace, saved, await this.#worktreeFor(workspace));
    return this.#adopt(this.#sessionOn(log, workspace));
  }

  get withSubagents(): AgentSession[] {
    const all = [...this.#loaded.values()].flatMap((each) => [each, ...each.children.all]);
    return [...new Set(all)];
  }

  /** A child on a log that holds its profile. It is not listed. */
  spawn(parent: AgentSession, workspace: Workspace, log: SessionLog): AgentSession {
    const profile = profileIn(log);
    if (!profile) throw new CoppiceError('failed', `${log.path} is too damaged to go on with.`);
    return this.#sessionOn(log, workspace, log.header.id, { parent, profile });
  }

  /** A child that is listed, and lasts, like any other session. */
  createMember(lead: AgentSession, workspace: Workspace, profile: Profile): AgentSession {
    const log = newLog(workspace, lead.journal.log.path !== null, { parent: lead.id });
    log.append({ type: 'state', key: PROFILE_KEY, value: profile });
    return this.#adopt(this.spawn(lead, workspace, log));
  }

  /** To be read and not changed, so it may be a subagent's. `done` must be called afterwards. */
  async toRead(id: string): Promise<{ session: AgentSession; done: () => void }> {
    const parentId = parentIdOf(id);
    const parent = parentId && !(await this.locate(id)) && (await this.get(parentId));
    if (!parent) return { session: await this.get(id), done() {} };
    const running = parent.children.all.find((child) => child.id === id && child.isRunning);
    if (running) return { session: running, done() {} };
    const number = Number(id.slice(parent.id.length + 1));
    const { subagents } = parent;
    const log = await (Number.isNaN(number)
      ? subagents.ofPlugins.logOf(id)
      : subagents.logOf(number));
    if (!log) throw noSession(id);
    const session = this.spawn(parent, parent.workspace, log);
    return { session, done: () => void session.close() };
  }

  /** A new session in the same workspace, which starts with these entries of another. */
  fork(source: AgentSession, entries: readonly Entry[]): Promise<AgentSession> {
    return this.copy(source, entries, source.workspace, { isFork: true });
  }

  /** A new session in another workspace, which starts with the conversation of `source`. */
  async move(source: AgentSession, workspace: Workspace): Promise<AgentSession> {
    // The prompt names the folder, and what is known about files holds only for the old one.
    const stays = (entry: Entry) =>
      /^(epoch|checkpoint|restore)$/.test(entry.type) ||
      (entry.type === 'state' && entry.key.startsWith('files.'));
    const session = await this.copy(
      source,
      source.journal.log.branch.filter((entry) => !stays(entry)),
      workspace,
    );
    const note = `You now work in ${workspace.cwd}. Changes made in ${source.workspace.cwd} have stayed there.`;
    if (session.journal.projection.messages.length > 0) session.handle.inject(note);
    return session;
  }

  /** For all that touches a session's files: another worktree may now be at that path. */
  refuseIfWorktreeIsGone({ workspace, summary }: AgentSession): Promise<void> {
    return refuseIfWorktreeIsGone(this.engine.home, workspace.projectId, summary);
  }

  /** For the header of a new session. A fork belongs where its source does. */
  async #worktreeFor({ projectId, cwd }: Workspace, source?: AgentSession) {
    const { home } = this.engine;
    if (!(await isAmongWorktrees(home, projectId, cwd))) return {};
    const conversation = source?.summary ?? { cwd, createdAt: Infinity };
    const worktree = await worktreeOf(Records.of(home, projectId), conversation);
    return { worktreeCreatedAt: worktree?.createdAt ?? 0 };
  }

  /** Lets go of the workspaces in a folder that is about to be deleted. */
  async releaseInside(folder: string): Promise<void> {
    for (const [key, opening] of [...this.#workspaces]) {
      const workspace = await opening.catch(() => undefined);
      if (!workspace || !isInside(folder, workspace.cwd)) continue;
      this.#deserted.set(key, workspace);
      workspace.registry.setOccupied(false);
      await workspace.changes.close();
    }
    await this.#closeDeserted();
  }

  async #closeDeserted(): Promise<void> {
    for (const [key, workspace] of this.#deserted) {
      if (this.withSubagents.some((session) => session.workspace === workspace)) continue;
      const { saved, unsaved } = this.#checkpoints.get(workspace) ?? {};
      this.#deserted.delete(key);
      this.#workspaces.delete(key);
      this.#checkpoints.delete(workspace);
      await Promise.allSettled([saved?.close(), unsaved?.close(), workspace.close()]);
    }
  }

  /** A new, listed session that starts with these entries of another. */
  async copy(
    source: AgentSession,
    entries: readonly Entry[],
    workspace: Workspace,
    { isFork = false } = {},
  ) {
    const { id, journal } = source;
    const worktree = await this.#worktreeFor(workspace, isFork ? source : undefined);
    const titlePrefix = isFork ? 'Fork: ' : '';
    const log = newLog(workspace, journal.log.path !== null, { forkedFrom: id, ...worktree });
    // The branches that a rewind speaks of, the queue, the running call and the family stay behind.
    for (const entry of await journal.log.whole(entries)) {
      const stays = entry.type === 'state' && NOT_COPIED.some((key) => entry.key.startsWith(key));
      if (entry.type === 'title')
        log.adopt({ ...entry, title: titlePrefix + (labelOf(journal.log).title ?? entry.title) });
      else if (!stays && !/^(rewind|checkpoint_start)$/.test(entry.type)) log.adopt(entry);
    }
    const { messages, lastEnd } = new SessionProjection(log.branch);
    if (messages.length > 0) {
      if (!lastEnd) log.append({ type: 'run_end', cause: 'done' });
      await log.acquire();
      await log.release();
      await log.settle();
    }
    const session = this.#adopt(this.#sessionOn(log, workspace));
    session.prefer(journal.projection.choices);
    return session;
  }

  async get(id: string): Promise<AgentSession> {
    const session = this.#loaded.get(id);
    if (session) {
      this.#loaded.delete(id);
      this.#loaded.set(id, session);
      return session;
    }
    const loading = this.#loading.get(id) ?? this.#load(id).finally(() => this.#loading.delete(id));
    this.#loading.set(id, loading);
    return loading;
  }

  /** Where its log is, if it has one. */
  async locate(id: string): Promise<{ projectId: string; path: string } | undefined> {
    for (const projectId of await this.projects.ids()) {
      const path = logPath(this.engine.home.sessionsFolder(projectId), id);
      if (await stat(path).catch(ignoreMissing)) return { projectId, path };
    }
    return undefined;
  }

  /** With its saved output. Refuses one that is running, here or in another process. */
  async delete(id: string): Promise<void> {
    const refuseIfRunning = () => {
      if (this.#loaded.get(id)?.isAtWork)
        throw new CoppiceError('failed', 'The agent is working. Stop it first.');
    };
    refuseIfRunning();
    const place = await this.locate(id);
    if (!place) throw noSession(id);
    await removeSession(place.path, refuseIfRunning);
    await this.forget(id);
  }

  /** For one whose log is gone. */
  async forget(id: string): Promise<void> {
    await this.#loading.get(id)?.catch(() => undefined);
    const session = this.#loaded.get(id);
    this.#loaded.delete(id);
    this.gone.emit(id);
    await session?.close();
    await this.#closeDeserted();
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#loaded.values()].map((session) => session.close()));
    const checkpoints = [...this.#checkpoints.values()].flatMap((each) => Object.values(each));
    await Promise.allSettled(checkpoints.map((each) => each.close()));
    const workspaces = [...this.#workspaces.values()];
    await Promise.allSettled(workspaces.map(async (workspace) => (await workspace).close()));
    // What cannot be deleted now is at the next start.
    await this.#unsavedStores.close().catch(() => undefined);
  }

  async #load(id: string): Promise<AgentSession> {
    const place = await this.locate(id);
    if (!place) throw noSession(id);
    const log = await SessionLog.open(place.path);
    const cwd = log.header.cwd || (await this.projects.folderOf(place.projectId));
    const workspace = await this.workspace(place.projectId, cwd);
    const session = this.#sessionOn(log, workspace, id, await this.#originOf(log, id));
    await Promise.all([session.catchUp(), rereadLabel(log)]);
    return this.#adopt(session);
  }

  /** A member whose lead has been deleted is an ordinary session. */
  async #originOf(log: SessionLog, id: string): Promise<Origin | undefined> {
    const [profile, leadId] = [profileIn(log), log.header.parent];
    if (!profile || !leadId || leadId === id) return undefined;
    const isThere = this.#loaded.has(leadId) || (await this.locate(leadId));
    return isThere ? { parent: await this.get(leadId), profile } : undefined;
  }

  #checkpointsIn(workspace: Workspace, isSaved: boolean): Checkpoints {
    const { git, projectId } = workspace;
    const known = this.#checkpoints.get(workspace) ?? {};
    this.#checkpoints.set(workspace, known);
    return (known[isSaved ? 'saved' : 'unsaved'] ??= new Checkpoints(git, projectId, {
      ...this.engine,
      readRules: () => readDenials(workspace),
      top: workspace.checkout?.path,
      folder: isSaved ? undefined : this.#unsavedStores.folderFor(projectId),
    }));
  }

  #sessionOn(log: SessionLog, workspace: Workspace, id = log.header.id, origin?: Origin) {
    const checkpoints = this.#checkpointsIn(workspace, log.path !== null);
    workspace.registry.setOccupied(true);
    const beforeRun = async (signal: AbortSignal) => {
      // A subagent's task sees to its worktree.
      if (!parentIdOf(id)) await this.refuseIfWorktreeIsGone(session);
      if (origin?.parent.workspace !== workspace) await this.beforeRun(workspace, signal);
      // Its worktree may have been archived and brought back.
      this.#deserted.delete(keyOf(workspace.projectId, workspace.cwd));
      workspace.registry.setOccupied(true);
    };
    const session: AgentSession = new AgentSession(
      id,
      workspace,
      checkpoints,
      log,
      beforeRun,
      origin,
    );
    return session;
  }

  #adopt(session: AgentSession): AgentSession {
    const unused = [...this.#loaded.values()].filter((each) => each.isUnused);
    for (const old of unused.slice(0, -MOST_UNUSED_IN_MEMORY)) {
      this.#loaded.delete(old.id);
      void old.close().then(() => this.#closeDeserted());
    }
    this.#loaded.set(session.id, session);
    // One that has been deleted must not come back to the list as it closes.
    session.changed.on(() => {
      if (this.#loaded.get(session.id) === session) this.changed.emit(session);
    });
    this.changed.emit(session);
    return session;
  }

  workspace(projectId: string, cwd: string): Promise<Workspace> {
    const key = keyOf(projectId, cwd);
    this.#deserted.delete(key);
    let workspace = this.#workspaces.get(key);
    if (!workspace) {
      workspace = Workspace.open(this.engine, projectId, cwd);
      // Once the settings are corrected, opening is tried again.
      workspace.catch(() => this.#workspaces.delete(key));
      this.#workspaces.set(key, workspace);
    }
    return workspace;
  }
}

function keyOf(projectId: string, cwd: string): string {
  return `${projectId} ${cwd}`;
}

function noSession(id: string): CoppiceError {
  return new CoppiceError('not_found', `There is no session ${id}.`);
}

function newLog(
  { cwd, sessionsFolder }: Workspace,
  saved: boolean,
  lineage?: Pick<Header, 'forkedFrom' | 'parent' | 'worktreeCreatedAt'>,
): SessionLog {
  const id = randomUUID();
  const header = {
    type: 'session' as const,
    version: LOG_VERSION,
    id,
    createdAt: Date.now(),
    cwd,
    ...lineage,
  };
  return new SessionLog(header, saved ? logPath(sessionsFolder, id) : null);
}
