// One project's jobs on disk, which all Coppice processes share. A job runs for as long as some
// process holds its lock, and is stopped by a file that this process watches for.
import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Dispose } from '../../core/emitter';
import { CoppiceError, msg, type Words } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import { writeAtomically } from '../../platform/files/atomic-write';
import { ignoreMissing } from '../../platform/files/entries';
import { readJson } from '../../platform/files/json-file';
import { tryLock, withLock, type Unlock } from '../../platform/files/lock';
import { watchFolder } from '../../platform/files/watch-folder';
import { encoded } from '../../platform/phrases';
import { knownKeys } from '../../platform/secrets/known-keys';
import { jobRecord, stopCause, type Job, type StopCause } from './records';

export const MOST_RUNNING_IN_FOLDER = 16;
const MOST_RUNNING_IN_PROJECT = 64;
export const MOST_ENDED_KEPT = 50;
const RECORD_NAME = /^\d+\.json$/;
const STOP_PATIENCE_MS = 15_000;
// A process that is killed leaves no trace in the folder, so a wait looks again now and then.
const RECHECK_MS = 2000;

export class JobStore {
  constructor(readonly folder: string) {}

  outputFolder(id: number): string {
    return join(this.folder, String(id));
  }

  /** Oldest first. */
  async list(): Promise<Job[]> {
    const jobs = await Promise.all((await this.#ids()).map((id) => this.find(id)));
    return jobs.filter((job) => job !== undefined);
  }

  /** A job that nobody runs any more is found to be lost. */
  async find(id: number): Promise<Job | undefined> {
    const job = await this.#read(id);
    if (!job || job.end) return job;
    const unlock = await this.lock(id);
    if (!unlock) return job;
    try {
      const latest = await this.#read(id);
      if (!latest || latest.end) return latest;
      const lost: Job = { ...latest, end: { at: Date.now(), cause: 'lost' } };
      // If it cannot be saved, the next reader comes to the same conclusion.
      await this.save(lost).catch(() => undefined);
      return lost;
    } finally {
      await unlock();
    }
  }

  /** Has `begin` start a job under a new id. It must take the job's lock, and then save it. */
  async add<Started>(cwd: string, begin: (id: number) => Promise<Started>): Promise<Started> {
    await this.#create();
    return withLock(join(this.folder, 'adding'), async () => {
      const jobs = await this.list();
      refusePastLimits(jobs, cwd);
      const id = Math.max(0, ...(await this.#ids(/^\d+(\.json)?$/))) + 1;
      await mkdir(this.outputFolder(id), { mode: 0o700 });
      const ended = jobs.filter((job) => job.end).sort((a, b) => endOf(a) - endOf(b));
      for (const old of ended.slice(0, -MOST_ENDED_KEPT)) await this.#remove(old.id);
      return begin(id);
    });
  }

  async lock(id: number): Promise<Unlock | undefined> {
    await mkdir(this.outputFolder(id), { recursive: true, mode: 0o700 });
    return tryLock(join(this.outputFolder(id), 'running'));
  }

  save(job: Job): Promise<void> {
    const text = JSON.stringify(encoded(knownKeys.maskAll(job)));
    return writeAtomically(this.#file(job.id), text, 0o600);
  }

  /** Resolves once the job has ended, whichever process runs it. */
  async stop(id: number, cause: StopCause): Promise<Job | undefined> {
    const before = await this.find(id);
    if (!before || before.end) return before;
    await writeAtomically(this.#file(id, 'stop'), cause, 0o600);
    const job = await this.ended(id, AbortSignal.timeout(STOP_PATIENCE_MS));
    if (!job || job.end) return job;
    throw CoppiceError.failed`Job ${id} was told to stop, but has not ended yet.`;
  }

  /** The job once it has ended, or as it is when the signal aborts. */
  async ended(id: number, signal: AbortSignal): Promise<Job | undefined> {
    let changed = new AbortController();
    const wake = () => changed.abort();
    const unwatch = watchFolder(this.folder, new RegExp(`^${id}\\.json$`), wake);
    signal.addEventListener('abort', wake);
    try {
      for (; ; changed = new AbortController()) {
        const job = await this.find(id);
        if (!job || job.end || signal.aborted) return job;
        await pause(RECHECK_MS, changed.signal);
      }
    } finally {
      unwatch();
      signal.removeEventListener('abort', wake);
    }
  }

  /** For the process that runs the job. A job whose record is deleted could never be stopped. */
  onStopRequest(id: number, stop: (cause: StopCause) => void): Dispose {
    const look = async () => {
      const asked = await readFile(this.#file(id, 'stop'), 'utf8').catch(ignoreMissing);
      if (asked !== undefined) stop(stopCause.catch('user').parse(asked));
      else if (!(await this.has(id))) stop('system');
    };
    const check = () => void look().catch(() => undefined);
    const unwatch = watchFolder(this.folder, new RegExp(`^${id}\\.(stop|json)$`), check);
    check();
    return unwatch;
  }

  async has(id: number): Promise<boolean> {
    return (await stat(this.#file(id)).catch(ignoreMissing)) !== undefined;
  }

  async onChange(listener: () => void): Promise<Dispose> {
    await this.#create();
    return watchFolder(this.folder, RECORD_NAME, listener);
  }

  async #create(): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
  }

  async #ids(names = RECORD_NAME): Promise<number[]> {
    return ((await readdir(this.folder).catch(ignoreMissing)) ?? [])
      .filter((name) => names.test(name))
      .map((name) => Number.parseInt(name, 10))
      .sort((a, b) => a - b);
  }

  /** A record that is damaged, or from a later version, is passed over. */
  async #read(id: number): Promise<Job | undefined> {
    const job = await readJson(this.#file(id), jobRecord);
    return job && { ...job, id };
  }

  async #remove(id: number): Promise<void> {
    for (const path of [this.outputFolder(id), this.#file(id, 'stop'), this.#file(id)]) {
      await rm(path, { recursive: true, force: true });
    }
  }

  #file(id: number, ending = 'json'): string {
    return join(this.folder, `${id}.${ending}`);
  }
}

function endOf({ end }: Job): number {
  return end?.at ?? Infinity;
}

function refusePastLimits(jobs: Job[], cwd: string): void {
  const running = jobs.filter((job) => !job.end);
  const refuse = (limit: number, place: Words) =>
    CoppiceError.usage`${limit} jobs are running in this ${place}. Stop one first.`;
  if (running.filter((job) => job.cwd === cwd).length >= MOST_RUNNING_IN_FOLDER)
    throw refuse(MOST_RUNNING_IN_FOLDER, msg`folder`);
  if (running.length >= MOST_RUNNING_IN_PROJECT)
    throw refuse(MOST_RUNNING_IN_PROJECT, msg`project`);
}
