import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { Emitter } from '../core/emitter';
import { CoppiceError, ignoreMissing } from '../core/errors';
import { LOG_VERSION } from '../sessions/entries';
import { logPath } from '../sessions/listing';
import { SessionLog } from '../sessions/log';
import type { Project } from './contract/projects';
import type { Projects } from './projects';
import { AgentSession } from './session/agent-session';
import { Workspace, type Surroundings } from './workspace';

const MOST_UNUSED_IN_MEMORY = 10;

/** The sessions that are in memory, and their workspaces. */
export class Sessions {
  /** A session's summary may have changed. */
  readonly changed = new Emitter<AgentSession>();
  /** Least recently used first. */
  readonly #loaded = new Map<string, AgentSession>();
  readonly #loading = new Map<string, Promise<AgentSession>>();
  readonly #workspaces = new Map<string, Promise<Workspace>>();

  constructor(
    private readonly surroundings: Surroundings,
    private readonly projects: Projects,
  ) {}

  get loaded(): ReadonlyMap<string, AgentSession> {
    return this.#loaded;
  }

  async create(
    { id: projectId, folder: cwd }: Project,
    { saved = true } = {},
  ): Promise<AgentSession> {
    const workspace = await this.#workspace(projectId, cwd);
    const id = randomUUID();
    const header = {
      type: 'session',
      version: LOG_VERSION,
      id,
      createdAt: Date.now(),
      cwd,
    } as const;
    const log = new SessionLog(header, saved ? logPath(workspace.sessionsFolder, id) : null);
    return this.#adopt(new AgentSession(id, workspace, log));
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

  async close(): Promise<void> {
    await Promise.allSettled([...this.#loaded.values()].map((session) => session.close()));
    const workspaces = [...this.#workspaces.values()];
    await Promise.allSettled(workspaces.map(async (workspace) => (await workspace).close()));
  }

  async #load(id: string): Promise<AgentSession> {
    for (const projectId of await this.projects.ids()) {
      const path = logPath(this.surroundings.home.sessionsFolder(projectId), id);
      if (!(await stat(path).catch(ignoreMissing))) continue;
      const log = await SessionLog.open(path);
      const session = new AgentSession(id, await this.#workspace(projectId, log.header.cwd), log);
      await session.catchUp();
      return this.#adopt(session);
    }
    throw new CoppiceError('not_found', `There is no session ${id}.`);
  }

  #adopt(session: AgentSession): AgentSession {
    const unused = [...this.#loaded.values()].filter((each) => each.isUnused);
    for (const old of unused.slice(0, -MOST_UNUSED_IN_MEMORY)) {
      this.#loaded.delete(old.id);
      void old.close();
    }
    this.#loaded.set(session.id, session);
    session.changed.on(() => this.changed.emit(session));
    this.changed.emit(session);
    return session;
  }

  #workspace(projectId: string, cwd: string): Promise<Workspace> {
    const key = `${projectId} ${cwd}`;
    let workspace = this.#workspaces.get(key);
    if (!workspace) {
      workspace = Workspace.open(this.surroundings, projectId, cwd);
      // Once the settings are corrected, opening is tried again.
      workspace.catch(() => this.#workspaces.delete(key));
      this.#workspaces.set(key, workspace);
    }
    return workspace;
  }
}
