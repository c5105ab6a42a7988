import type { SessionHandle } from '../../core/session-handle';
import { FAILED_JOB_KEY } from '../../engine/log/listing';
import { knownKeys } from '../../platform/secrets/known-keys';
import { shortCommand } from './messages';
import type { Job } from './records';

const AWAITED_KEY = 'jobs.awaited';

type Awaited = Pick<Job, 'id' | 'command'>;

/**
 * The jobs of a session whose end its model has yet to hear of. They are kept in the log beside
 * what it was told, so that a restart, a fork and a rewind each leave the two in step.
 */
export class AwaitedJobs {
  constructor(private readonly session: SessionHandle) {}

  get all(): Awaited[] {
    const saved = this.session.getState(AWAITED_KEY);
    return Array.isArray(saved) ? (saved as Awaited[]) : [];
  }

  has(id: unknown): boolean {
    return this.all.some((job) => job.id === id);
  }

  add({ id, command }: Job): void {
    this.#save([...this.all, { id, command: shortCommand(knownKeys.mask(command)) }]);
  }

  /** For the agent's standing, until the job is removed or the user has seen to it. */
  markFailed(id: number): void {
    const job = this.all.find((each) => each.id === id);
    if (job && this.session.messages().length > 0) this.session.setState(FAILED_JOB_KEY, job);
  }

  unmarkFailed(...ids: number[]): void {
    const failed = this.session.getState(FAILED_JOB_KEY) as Awaited | null | undefined;
    if (failed && ids.includes(failed.id)) this.session.setState(FAILED_JOB_KEY, null);
  }

  remove(...ids: number[]): void {
    this.unmarkFailed(...ids);
    if (ids.some((id) => this.has(id))) this.#save(this.all.filter(({ id }) => !ids.includes(id)));
  }

  #save(jobs: Awaited[]): void {
    this.session.setState(AWAITED_KEY, jobs);
    const lines = jobs.map(({ id, command }) => `${id}: ${command}`);
    const text = `Background jobs (see job_output):\n${lines.join('\n')}`;
    this.session.pin('jobs', jobs.length > 0 ? text : null);
  }
}
