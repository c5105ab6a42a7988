import { msg, sentences } from '../../core/text/phrase';
import type { NewsSource } from '../../engine/session/inbox';
import type { Session } from '../../engine/session/session';
import { Wakings } from '../../engine/session/wakings';
import { AwaitedJobs } from './awaited';
import { messages } from './messages';
import type { Job } from './records';
import { tellOfEndedJobs } from './reports';
import type { JobStore } from './store';

/** Without a limit, an agent that answers each end with a new job would never rest. */
export const MOST_WAKINGS = 10;
/** A server never ends, and in a headless run nobody is there to stop it. */
const UNATTENDED_WAIT_MINUTES = 10;
const BY_ITSELF = /^(exited|failed|lost|unguarded)$/;

/** Tells the user of a session's jobs that end without anyone's wish, and wakes an agent that asked. */
export class JobEndings implements NewsSource {
  /** The running jobs that are to wake the agent, each with the way to stop waiting for it. */
  readonly #waking = new Map<number, () => void>();
  #ended: number[] = [];
  readonly #wakings: Wakings;

  constructor(
    private readonly session: Session,
    private readonly store: JobStore,
  ) {
    this.#wakings = new Wakings(session.journal, MOST_WAKINGS);
  }

  get isWaiting(): boolean {
    return this.#waking.size > 0;
  }

  hasNews(): boolean {
    return this.#ended.some((id) => new AwaitedJobs(this.session.handle).has(id));
  }

  async deliver(): Promise<void> {
    if (!this.hasNews()) return;
    // News that reaches the agent in the middle of its work wakes nobody.
    if (this.session.journal.projection.messages.at(-1)?.role === 'assistant') this.#wakings.add();
    await tellOfEndedJobs(this.session, this.store);
  }

  attend(id: number, over: Promise<unknown>, wakes: boolean): void {
    // A session that is watched stays in memory, where the job's questions can be answered.
    const release = this.session.events.on(() => undefined);
    if (wakes) this.#waitFor(id);
    over
      .then(() => this.store.find(id))
      .then((job) => job && this.#tellOf(job))
      // The pane shows the same, and the agent hears of it with its next request.
      .catch(() => undefined)
      .finally(() => {
        this.#stopWaiting(id);
        release();
      });
  }

  /** The jobs run on, and wake nobody. */
  cancelWakings(): void {
    this.#ended = [];
    for (const id of this.#waking.keys()) this.#stopWaiting(id);
  }

  #waitFor(id: number): void {
    const { session } = this;
    if (!session.options.unattended) return void this.#waking.set(id, () => undefined);
    const letRunEnd = session.keepWaiting();
    const timer = setTimeout(() => {
      const advice = 'If its result matters, wait for it with job_output.';
      session.handle.inject(`Job ${id} is still running, and will no longer wake you. ${advice}`);
      this.#stopWaiting(id);
    }, UNATTENDED_WAIT_MINUTES * 60_000);
    this.#waking.set(id, () => {
      clearTimeout(timer);
      letRunEnd();
    });
  }

  #stopWaiting(id: number): void {
    this.#waking.get(id)?.();
    if (this.#waking.delete(id)) this.session.publish();
  }

  #tellOf(job: Job): void {
    const { handle } = this.session;
    if (!job.end || !BY_ITSELF.test(job.end.cause)) return;
    const hasFailed = job.end.exitCode !== 0;
    const why = job.end.cause === 'unguarded' && job.end.remark;
    handle.notify(sentences(messages.headline(job), why), hasFailed ? 'warning' : 'info');
    const awaited = new AwaitedJobs(handle);
    if (!awaited.has(job.id)) return;
    if (hasFailed) awaited.markFailed(job.id);
    if (this.#waking.has(job.id)) this.#wakeFor(job.id);
    this.session.publish();
  }

  #wakeFor(id: number): void {
    const { session } = this;
    if (this.#wakings.areUsedUp) {
      const text = msg`Jobs have woken the agent ${MOST_WAKINGS} times in a row, so it hears of job ${id} with your next message.`;
      return session.handle.notify(text, 'warning');
    }
    this.#ended = [...this.#ended.filter((each) => new AwaitedJobs(session.handle).has(each)), id];
    // A turn that failed or was paused waits for a person.
    if (session.journal.projection.lastEnd?.cause === 'done') session.wake();
  }
}
