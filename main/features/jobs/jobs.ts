import { join } from 'node:path';
import { Emitter, type Dispose } from '../../core/emitter';
import { CoppiceError, msg } from '../../core/text/phrase';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Home } from '../../platform/config/home';
import { isInside } from '../../platform/files/real-path';
import { JobEndings } from './endings';
import { readOutput } from './output';
import type { Job, StopCause } from './records';
import type { Running } from './run';
import { JobStore } from './store';

const OPENING_BYTES = 50_000;

/** The jobs that one engine runs itself, and its way to all others. */
export class Jobs {
  /** A process that ran a job is gone. If it was killed, nothing on disk says so yet. */
  readonly runnerGone = new Emitter();
  readonly ownChanged = new Emitter();
  /** The sessions that are known to have no job, which spares a look before each call. */
  readonly sessionsWithout = new WeakSet<Session>();
  readonly #endings = new WeakMap<Session, JobEndings>();
  readonly #own = new Set<Promise<Running>>();
  #isClosed = false;

  constructor(private readonly home: Home) {}

  get ownCount(): number {
    return this.#own.size;
  }

  storeOf(projectId: string): JobStore {
    return new JobStore(join(this.home.projectFolder(projectId), 'jobs'));
  }

  endingsOf(session: Session): JobEndings {
    const endings =
      this.#endings.get(session) ??
      new JobEndings(session, this.storeOf(session.workspace.projectId));
    this.#endings.set(session, endings);
    return endings;
  }

  /** Those that run in a folder, oldest first, each with the start of its output. */
  async runningIn(projectId: string, cwd: string) {
    const store = this.storeOf(projectId);
    const wanted = { from: 0, limit: OPENING_BYTES, take: 'first' } as const;
    const running = (await store.list()).filter((job) => job.cwd === cwd && !job.end);
    return running.map((job) => ({
      ...job,
      opening: async () => (await readOutput(store.outputFolder(job.id), wanted)).text,
    }));
  }

  /** Starts a job that ends with this engine. */
  own(start: () => Promise<Running>): Promise<Running> {
    if (this.#isClosed) throw CoppiceError.failed`Coppice is closing.`;
    const starting = start();
    const forget = () => {
      this.#own.delete(starting);
      this.ownChanged.emit();
    };
    this.#own.add(starting);
    this.ownChanged.emit();
    starting.then(({ ended }) => ended).then(forget, forget);
    return starting;
  }

  /** For a folder that is about to go. A later one of the same name starts with an empty list. */
  async endInside(projectId: string, folder: string): Promise<void> {
    const store = this.storeOf(projectId);
    const inside = (await store.list()).filter((job) => isInside(folder, job.cwd));
    const end = async (id: number) => {
      const job = await store.stop(id, 'worktree');
      if (job && !job.dismissed) await store.save({ ...job, dismissed: true });
    };
    await Promise.all(inside.map(({ id }) => end(id)));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const end = async (starting: Promise<Running>) => {
      const running = await starting;
      running.stop('closed');
      await running.ended;
    };
    await Promise.allSettled([...this.#own].map(end));
  }
}

/** The jobs of one folder. An agent neither sees nor stops those of another worktree. */
export class WorkspaceJobs {
  readonly store: JobStore;

  constructor(
    readonly workspace: Workspace,
    readonly all: Jobs,
  ) {
    this.store = all.storeOf(workspace.projectId);
  }

  async list(): Promise<Job[]> {
    const jobs = await this.store.list();
    return jobs.filter(({ cwd, dismissed }) => cwd === this.workspace.cwd && !dismissed);
  }

  async get(id: number): Promise<Job> {
    const job = await this.store.find(id);
    if (job?.cwd === this.workspace.cwd) return job;
    const known = (await this.list()).map((each) => each.id);
    throw CoppiceError.notFound`There is no job ${id} in this folder.${known.length > 0 ? msg` Its jobs: ${known.join(', ')}.` : ''}`;
  }

  async stop(id: number, cause: StopCause): Promise<Job> {
    const job = await this.get(id);
    return (await this.store.stop(id, cause)) ?? job;
  }

  async dismiss(id: number): Promise<void> {
    const job = await this.get(id);
    if (!job.end) throw CoppiceError.usage`Job ${id} is still running. Stop it first.`;
    await this.store.save({ ...job, dismissed: true });
  }

  async onChange(listener: () => void): Promise<Dispose> {
    const disposers = [await this.store.onChange(listener), this.all.runnerGone.on(listener)];
    return () => disposers.forEach((dispose) => dispose());
  }
}
