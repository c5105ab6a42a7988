import * as z from 'zod';
import { define, id } from '../../engine/api/define';
import type { Job } from './records';

export type { Job };

/** `open` is the last line, which is unfinished and replaces the one before. */
export type JobOutputEvent =
  /** With `isCut`, it printed more before this. */
  | { type: 'snapshot'; lines: string; open: string; isCut: boolean }
  | { type: 'output'; lines: string; open: string };

const job = { sessionId: id, jobId: z.int().min(1) };

export const jobsCommands = {
  /** Returns once the job has ended. */
  'job/stop': define()('owner', job),
  /** Takes a job that has ended off the list of `jobs`. It can still be read. */
  'job/dismiss': define()('owner', job),
};

export const jobsTopics = {
  /** The jobs of a session's workspace, oldest first. */
  jobs: define<{ type: 'snapshot'; jobs: Job[] }>()('owner', { sessionId: id }),
  /** How many jobs, in all projects, would end with this engine. */
  'jobs/own': define<{ type: 'snapshot'; count: number }>()('owner', {}),
  job: define<JobOutputEvent>()('owner', job),
};
