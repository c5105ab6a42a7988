import { join } from 'node:path';
import { Emitter } from '../../core/emitter';
import { CoppiceError } from '../../core/errors';
import type { Session } from '../../engine/session/session';
import type { Home } from '../../platform/config/home';
import { isInside } from '../../platform/files/real-path';
import type { Running } from './run';
import { JobStore } from './store';

/** The jobs that one engine runs itself, and its way to all others. */
export class Jobs {
  /** A process that ran a job is gone. If it was killed, nothing on disk says so yet. */
  readonly runnerGone = new Emitter();
  readonly ownChanged = new Emitter();
  /** The sessions that are known to have no job, which spares a look before each call. */
  readonly sessionsWithout = new WeakSet<Session>();
  readonly #own = new Set<Promise<Running>>();
  #isClosed = false;

  constructor(private readonly home: Home) {}

  get ownCount(): number {
    return this.#own.size;
  }

  storeOf(projectId: string): JobStore {
    return new JobStore(join(this.home.projectFolder(projectId), 'jobs'));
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
