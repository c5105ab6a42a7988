import type { CommandHandlers, Request, TopicHandlers } from '../../engine/api/feature';
import type { jobsCommands, jobsTopics } from './contract';
import { followJobs, followOutput } from './feeds';
import { Jobs } from './jobs';
import { WorkspaceJobs } from './workspace-jobs';

async function jobsOf(sessionId: string, { sessions }: Request): Promise<WorkspaceJobs> {
  return new WorkspaceJobs((await sessions.get(sessionId)).workspace);
}

export const jobsHandlers: CommandHandlers<typeof jobsCommands> = {
  async 'job/stop'({ sessionId, jobId }, request) {
    await (await jobsOf(sessionId, request)).stop(jobId, 'user');
  },
  'job/dismiss': async ({ sessionId, jobId }, request) =>
    (await jobsOf(sessionId, request)).dismiss(jobId),
};

export const jobsFeeds: TopicHandlers<typeof jobsTopics> = {
  jobs: async ({ sessionId }, emit, request) =>
    followJobs(await jobsOf(sessionId, request), (jobs) => emit({ type: 'snapshot', jobs })),
  'jobs/own'(_params, emit, { home }) {
    const jobs = Jobs.of(home);
    const tell = () => emit({ type: 'snapshot', count: jobs.ownCount });
    tell();
    return jobs.ownChanged.on(tell);
  },
  job: async ({ sessionId, jobId }, emit, request) =>
    followOutput(await jobsOf(sessionId, request), jobId, emit),
};
