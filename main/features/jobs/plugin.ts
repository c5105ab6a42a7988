import type { PluginApi } from '../../core/plugin';
import type { Sessions } from '../../engine/session/session';
import { AwaitedJobs } from './awaited';
import { backgroundCommand } from './command';
import { strings } from './messages';
import { tellOfEndedJobs } from './reports';
import { killTool, outputTool, startTool } from './tools';
import type { WorkspaceJobs } from './workspace-jobs';

export function jobsPlugin(api: PluginApi, jobs: WorkspaceJobs, sessions: Sessions): void {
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
    return { verdict: { decision: 'allow', reason: "The job is this session's own." } };
  });

  // A headless run has no pane to show what is left.
  api.on('agent_end', async (_event, { session }) => {
    if (!sessions.of(session).options.unattended) return;
    for (const { id } of new AwaitedJobs(session).all) {
      const job = await jobs.store.find(id);
      if (!job || job.end) continue;
      session.notify(job.keep ? strings.staysAfterRun(job) : strings.endsWithRun(job));
    }
  });
}
