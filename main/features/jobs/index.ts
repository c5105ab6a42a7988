import type { PluginApi } from '../../core/plugin';
import { msg } from '../../core/text/phrase';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes, topicRoutes } from '../../engine/api/routes';
import type { Session, SessionPart, Sessions } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { AwaitedJobs } from './awaited';
import { backgroundCommand } from './command';
import { jobsCommands, jobsTopics } from './contract';
import { followJobs, followOutput } from './feeds';
import { Jobs, WorkspaceJobs } from './jobs';
import { messages } from './messages';
import type { Job } from './records';
import { tellOfEndedJobs } from './reports';
import { killTool, outputTool, startTool } from './tools';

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
    async 'job/dismiss'({ sessionId, jobId }) {
      const session = await sessions.get(sessionId);
      await jobsIn(session.workspace).dismiss(jobId);
      new AwaitedJobs(session.handle).unmarkFailed(jobId);
      session.publish();
    },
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
    part(session) {
      const endings = jobs.endingsOf(session);
      return {
        ...checkpointPart(session, jobsIn(session.workspace)),
        news: endings,
        summary: () => ({ awaitsJob: endings.isWaiting }),
        stop: () => Promise.resolve(endings.cancelWakings()),
      };
    },
    close: () => jobs.close(),
  };
}

function jobsPlugin(api: PluginApi, jobs: WorkspaceJobs, sessions: Sessions): void {
  api.registerTool(startTool(jobs, sessions));
  api.registerTool(outputTool(jobs));
  api.registerTool(killTool(jobs));
  api.registerCommand(backgroundCommand(jobs, sessions));

  api.on('before_request', (_event, { session }) =>
    tellOfEndedJobs(sessions.of(session), jobs.store),
  );

  api.on('permission', async ({ name, args, verdict }, { session }) => {
    const onlyModeAsks = verdict.decision === 'ask' && verdict.source === 'mode';
    if (name !== 'job_kill' || !onlyModeAsks || session.info().mode === 'ask') return;
    // Stopping a job that has ended only reads it.
    const isOwn = new AwaitedJobs(session).has(args.id);
    if (!isOwn && !(await jobs.store.find(Number(args.id)))?.end) return;
    return { verdict: { decision: 'allow', reason: msg`The job is this session's own.` } };
  });

  // A headless run has no pane to show what is left.
  api.on('agent_end', async (_event, { session }) => {
    const { unattended, staysOpen } = sessions.of(session).options;
    if (!unattended || staysOpen) return;
    for (const { id } of new AwaitedJobs(session).all) {
      const job = await jobs.store.find(id);
      if (!job || job.end) continue;
      session.notify(job.keep ? messages.staysAfterRun(job) : messages.endsWithRun(job));
    }
  });
}

/** Tells a session's checkpoints of the jobs that write beside its calls. */
function checkpointPart(session: Session, jobs: WorkspaceJobs): SessionPart {
  const { sessionsWithout } = jobs.all;
  return {
    async sharedPlaces() {
      const { checkout, cwd } = session.workspace;
      const isOthers = ({ end, sessionId }: Job) => !end && sessionId !== session.id;
      return (await jobs.list()).some(isOthers) ? [checkout?.path ?? cwd] : [];
    },
    async hasBackgroundWork(since, isClosing) {
      if (sessionsWithout.has(session)) return false;
      sessionsWithout.add(session);
      const own = (await jobs.list()).filter(
        ({ end, sessionId }) => sessionId === session.id && (!end || end.at >= since),
      );
      if (own.length > 0) sessionsWithout.delete(session);
      return own.some(({ keep }) => keep || !isClosing);
    },
  };
}
