import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { Emitter } from '../../core/emitter';
import type { SessionHandle } from '../../core/session-handle';
import { CoppiceError, msg, PhrasedError } from '../../core/text/phrase';
import { ignoreMissing } from '../../platform/files/entries';
import { isInside } from '../../platform/files/real-path';
import type { Feature } from '../api/feature';
import { Checkpoints } from '../checkpoints/checkpoints';
import { UnsavedStores } from '../checkpoints/unsaved-stores';
import { parentIdOf } from '../log/authors';
import { LOG_VERSION, type Entry, type Header } from '../log/entries';
import { logPath } from '../log/listing';
import { removeSession, SessionLog } from '../log/log';
import { SessionProjection } from '../log/projection';
import { readDenials } from '../permissions/policy';
import type { EngineContext } from '../workspace/context';
import type { Project } from '../workspace/contract';
import type { Projects } from '../workspace/projects';
import { Workspace } from '../workspace/workspace';
import {
  isAmongWorktrees,
  refuseIfWorktreeIsGone,
  worktreeOf,
} from '../workspace/worktree-belonging';
import { Records } from '../workspace/worktree-records';
import { missingAgent, OWN_AGENT, refuseUnless, type AgentFactory } from './agent';
import { AgentSession, type SessionWiring } from './agent-session';
import { sessionApi } from './handle';
import { QUEUE_KEY } from './inbox';
import { PROFILE_KEY, profileIn, type Origin, type Profile } from './profile';
import type { Session, Sessions } from './session';
import { taskOf } from './titles';

const MOST_UNUSED_IN_MEMORY = 10;

interface Making {
  id?: string;
  origin?: Origin<AgentSession>;
  agentFor?: AgentFactory;
}

/** The sessions that are in memory, and their workspaces. */
export class LiveSessions implements Sessions {
  readonly changed = new Emitter<Session>();
  readonly gone = new Emitter<string>();
  readonly #byHandle = new WeakMap<SessionHandle, AgentSession>();
  /** Least recently used first. */
  readonly #loaded = new Map<string, AgentSession>();
  readonly #loading = new Map<string, Promise<AgentSession>>();
  readonly #checkpoints = new Map<Workspace, { saved?: Checkpoints; unsaved?: Checkpoints }>();
  readonly #unsavedStores: UnsavedStores;
  readonly #workspaces = new Map<string, Promise<Workspace>>();
  /** The workspaces whose folder is gone. Each is closed when its last session leaves the memory. */
  readonly #deserted = new Map<string, Workspace>();

  constructor(
    private readonly engine: EngineContext,
    private readonly projects: Projects,
    private readonly features: readonly Feature[],
  ) {
    this.#unsavedStores = new UnsavedStores(engine.home);
  }

  get loaded(): ReadonlyMap<string, AgentSession> {
    return this.#loaded;
  }

  of(handle: SessionHandle): AgentSession {
    const session = this.#byHandle.get(handle);
    if (!session) throw new PhrasedError(msg`That is no session of this engine.`);
    return session;
  }

  async create(
    { id: projectId, folder: cwd }: Project,
    { saved = true, agent: name = OWN_AGENT }: Parameters<Sessions['create']>[1] = {},
  ): Promise<AgentSession> {
    const workspace = await this.workspace(projectId, cwd);
    const agentFor = await this.#loadAgent(name, workspace, true);
    if (!saved) await this.#unsavedStores.claim();
    const agent = name === OWN_AGENT ? undefined : name;
    const log = newLog(workspace, saved, { agent, ...(await this.#worktreeFor(workspace)) });
    return this.#adopt(this.#sessionOn(log, workspace, { agentFor }));
  }

  get withSubagents(): Session[] {
    const all = [...this.#loaded.values()].flatMap((each) => [each, ...each.children.all]);
    return [...new Set(all)];
  }

  spawn({ handle }: Session, workspace: Workspace, log: SessionLog): AgentSession {
    const profile = profileIn(log);
    if (!profile) throw CoppiceError.failed`${log.path} is too damaged to go on with.`;
    return this.#sessionOn(log, workspace, { origin: { parent: this.of(handle), profile } });
  }

  createMember(lead: Session, workspace: Workspace, profile: Profile): AgentSession {
    const log = newLog(workspace, lead.journal.log.path !== null, { parent: lead.id });
    log.append({ type: 'state', key: PROFILE_KEY, value: profile });
    return this.#adopt(this.spawn(lead, workspace, log));
  }

  async toRead(id: string): Promise<{ session: AgentSession; done: () => void }> {
    const parentId = parentIdOf(id);
    const parent = parentId && !(await this.locate(id)) && (await this.get(parentId));
    if (!parent) return { session: await this.get(id), done() {} };
    const running = parent.children.all.find((child) => child.id === id && child.isRunning);
    if (running) return { session: this.of(running.handle), done() {} };
    const log = await parent.parts.find((part) => part.logOf)?.logOf?.(id);
    if (!log) throw noSession(id);
    const session = this.spawn(parent, parent.workspace, log);
    return { session, done: () => void session.close() };
  }

  async move(source: Session, workspace: Workspace): Promise<AgentSession> {
    // The prompt names the folder, and what is known about files holds only for the old one.
    const stays = (entry: Entry) =>
      /^(epoch|checkpoint|restore)$/.test(entry.type) ||
      (entry.type === 'state' && entry.key.startsWith('files.'));
    const entries = source.journal.log.branch.filter((entry) => !stays(entry));
    const session = await this.copy(source, entries, workspace);
    const note = `You now work in ${workspace.cwd}. Changes made in ${source.workspace.cwd} have stayed there.`;
    if (session.journal.projection.messages.length > 0) session.handle.inject(note);
    return session;
  }

  async getInFolder(id: string): Promise<AgentSession> {
    const session = await this.get(id);
    await this.#refuseIfWorktreeIsGone(session);
    return session;
  }

  #refuseIfWorktreeIsGone({ workspace, summary }: Session): Promise<void> {
    return refuseIfWorktreeIsGone(this.engine.home, workspace.projectId, summary);
  }

  /** For the header of a new session. A fork belongs where its source does. */
  async #worktreeFor({ projectId, cwd }: Workspace, source?: Session) {
    const { home } = this.engine;
    if (!(await isAmongWorktrees(home, projectId, cwd))) return {};
    const conversation = source?.summary ?? { cwd, createdAt: Infinity };
    const worktree = await worktreeOf(Records.of(home, projectId), conversation);
    return { worktreeCreatedAt: worktree?.createdAt ?? 0 };
  }

  async releaseInside(folder: string): Promise<void> {
    for (const [key, opening] of [...this.#workspaces]) {
      const workspace = await opening.catch(() => undefined);
      if (!workspace || !isInside(folder, workspace.cwd)) continue;
      for (const session of this.#loaded.values())
        if (session.workspace === workspace) await session.hosting?.rest?.();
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

  async copy(source: Session, entries: readonly Entry[], into?: Workspace) {
    const { id, journal, parts } = this.of(source.handle);
    refuseUnless(source.can.branch);
    const [workspace, isFork] = [into ?? source.workspace, into === undefined];
    const uncopied = [QUEUE_KEY, PROFILE_KEY, ...parts.flatMap((part) => part.uncopiedKeys ?? [])];
    const worktree = await this.#worktreeFor(workspace, isFork ? source : undefined);
    const titlePrefix = isFork ? 'Fork: ' : '';
    const lineage = { forkedFrom: id, agent: journal.log.header.agent, ...worktree };
    const log = newLog(workspace, journal.log.path !== null, lineage);
    // The branches that a rewind speaks of, the queue, the running call and the family stay behind.
    for (const entry of await journal.log.whole(entries)) {
      const stays = entry.type === 'state' && uncopied.some((key) => entry.key.startsWith(key));
      if (entry.type === 'title')
        log.adopt({
          ...entry,
          title: titlePrefix + (journal.label.title ?? entry.title),
          task: taskOf(source),
        });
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

  async locate(id: string): Promise<{ projectId: string; path: string } | undefined> {
    for (const projectId of await this.projects.ids()) {
      const path = logPath(this.engine.home.sessionsFolder(projectId), id);
      if (await stat(path).catch(ignoreMissing)) return { projectId, path };
    }
    return undefined;
  }

  async delete(id: string): Promise<void> {
    const refuseIfRunning = () => {
      if (this.#loaded.get(id)?.isAtWork)
        throw CoppiceError.failed`The agent is working. Stop it first.`;
    };
    refuseIfRunning();
    const place = await this.locate(id);
    if (!place) throw noSession(id);
    await removeSession(place.path, refuseIfRunning);
    await this.forget(id);
  }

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
    const agentFor = await this.#loadAgent(log.header.agent ?? OWN_AGENT, workspace, false);
    const session = this.#sessionOn(log, workspace, {
      id,
      agentFor,
      origin: await this.#originOf(log, id),
    });
    await Promise.all([session.catchUp(), session.journal.rereadLabel()]);
    return this.#adopt(session);
  }

  /** A member whose lead has been deleted is an ordinary session. */
  async #originOf(log: SessionLog, id: string): Promise<Origin<AgentSession> | undefined> {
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

  #sessionOn(
    log: SessionLog,
    workspace: Workspace,
    { id = log.header.id, origin, agentFor }: Making = {},
  ) {
    const checkpoints = this.#checkpointsIn(workspace, log.path !== null);
    workspace.registry.setOccupied(true);
    const beforeRun: SessionWiring['beforeRun'] = async (...run) => {
      // Whoever starts a subagent sees to its worktree.
      if (!parentIdOf(id)) await this.#refuseIfWorktreeIsGone(session);
      if (origin?.parent.workspace !== workspace)
        for (const feature of this.features) await feature.beforeRun?.(workspace, ...run);
      // Its worktree may have been archived and brought back.
      this.#deserted.delete(keyOf(workspace.projectId, workspace.cwd));
      workspace.registry.setOccupied(true);
    };
    const { agent = OWN_AGENT } = log.header;
    const wiring: SessionWiring = {
      beforeRun,
      agentFor: agentFor ?? this.#factoryOf(agent) ?? (() => missingAgent(agent)),
      partsFor: (its) => this.features.flatMap((feature) => feature.part?.(its) ?? []),
    };
    const session = new AgentSession(id, workspace, checkpoints, log, wiring, origin);
    this.#byHandle.set(session.handle, session);
    return session;
  }

  async #loadAgent(name: string, workspace: Workspace, isNew: boolean) {
    const host = this.features.find((feature) => feature.loadAgent);
    return this.#factoryOf(name) ?? host?.loadAgent?.(name, workspace, isNew);
  }

  #factoryOf(name: string): AgentFactory | undefined {
    return new Map(this.features.flatMap(({ agents = {} }) => Object.entries(agents))).get(name);
  }

  #adopt(session: AgentSession): AgentSession {
    const unused = [...this.#loaded.values()].filter((each) => each.isUnused);
    for (const old of unused.slice(0, -MOST_UNUSED_IN_MEMORY)) {
      this.#loaded.delete(old.id);
      void old.close().then(() => this.#closeDeserted());
    }
    this.#loaded.set(session.id, session);
    // A session that has been deleted must not come back to the list as it closes.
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
      workspace = Workspace.open(this.engine, projectId, cwd, {
        features: (its) =>
          this.features
            .filter((each) => each.plugin)
            .map((each) => [each.name, (api) => each.plugin?.(api, its)]),
        sessionApi: (its) => sessionApi(its, this),
      });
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
  return CoppiceError.notFound`There is no session ${id}.`;
}

function newLog(
  { cwd, sessionsFolder }: Workspace,
  saved: boolean,
  lineage?: Pick<Header, 'forkedFrom' | 'parent' | 'agent' | 'worktreeCreatedAt'>,
): SessionLog {
  const id = randomUUID();
  const header: Header = { type: 'session', version: LOG_VERSION, id, createdAt: Date.now(), cwd };
  return new SessionLog({ ...header, ...lineage }, saved ? logPath(sessionsFolder, id) : null);
}
