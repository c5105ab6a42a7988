import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import type { Workspace } from '../../engine/workspace/workspace';
import { checkpointPart } from './checkpoint-part';
import { jobsCommands, jobsTopics } from './contract';
import { followJobs, followOutput } from './feeds';
import { Jobs } from './jobs';
import { jobsPlugin } from './plugin';
import { WorkspaceJobs } from './workspace-jobs';

export type { Jobs } from './jobs';

export function createJobs(engine: EngineApi): Feature & { jobs: Jobs } {
  const { home, sessions } = engine;
  const jobs = new Jobs(home);
  const jobsIn = (workspace: Workspace) => new WorkspaceJobs(workspace, jobs);
  const jobsOf = async (sessionId: string) => jobsIn((await sessions.get(sessionId)).workspace);

  const commands = commandRoutes(jobsCommands, {
    async 'job/stop'({ sessionId, jobId }) {
      await (await jobsOf(sessionId)).stop(jobId, 'user');
    },
    'job/dismiss': async ({ sessionId, jobId }) => (await jobsOf(sessionId)).dismiss(jobId),
  });

  const topics = topicRoutes(jobsTopics, {
    jobs: async ({ sessionId }, emit) =>
      followJobs(await jobsOf(sessionId), (jobs) => emit({ type: 'snapshot', jobs })),
    'jobs/own'(_params, emit) {
      const tell = () => emit({ type: 'snapshot', count: jobs.ownCount });
      tell();
      return jobs.ownChanged.on(tell);
    },
    job: async ({ sessionId, jobId }, emit) => followOutput(await jobsOf(sessionId), jobId, emit),
  });

  return {
    name: 'jobs',
    commands,
    topics,
    jobs,
    plugin: (api, workspace) => jobsPlugin(api, jobsIn(workspace), sessions),
    part: (session) => checkpointPart(session, jobsIn(session.workspace)),
    close: () => jobs.close(),
  };
}
