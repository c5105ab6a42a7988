import type { Dispose } from '../../core/emitter';
import { CoppiceError } from '../../core/errors';
import { msg } from '../../core/text/phrase';
import type { Workspace } from '../../engine/workspace/workspace';
import type { Jobs } from './jobs';
import type { Job, StopCause } from './records';
import type { JobStore } from './store';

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
