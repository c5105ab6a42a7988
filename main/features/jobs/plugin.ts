import type { Plugin } from '../../core/plugin';
import { sessionBehind } from '../../engine/session/handles';
import type { Workspace } from '../../engine/workspace/workspace';
import { AwaitedJobs } from './awaited';
import { backgroundCommand } from './command';
import { strings } from './messages';
import { tellOfEndedJobs } from './reports';
import { killTool, outputTool, startTool } from './tools';
import { WorkspaceJobs } from './workspace-jobs';

export function jobsPlugin(workspace: Workspace): Plugin {
  return (api) => {
    const jobs = new WorkspaceJobs(workspace);
    api.registerTool(startTool(jobs));
    api.registerTool(outputTool(jobs));
    api.registerTool(killTool(jobs));
    api.registerCommand(backgroundCommand(jobs));

    api.on('before_request', (_event, { session }) =>
      tellOfEndedJobs(sessionBehind(session), jobs.store),
    );

    api.on('permission', async ({ name, args, verdict }, { session }) => {
      const onlyModeAsks = verdict.decision === 'ask' && verdict.source === 'mode';
      if (name !== 'job_kill' || !onlyModeAsks || session.info().mode === 'ask') return;
      // Stopping one that has ended only reads it.
      const isOwn = new AwaitedJobs(session).has(args.id);
      if (!isOwn && !(await jobs.store.find(Number(args.id)))?.end) return;
      return { verdict: { decision: 'allow', reason: "The job is this session's own." } };
    });

    // A headless run has no pane to show what is left.
    api.on('agent_end', async (_event, { session }) => {
      if (!sessionBehind(session).options.unattended) return;
      for (const { id } of new AwaitedJobs(session).all) {
        const job = await jobs.store.find(id);
        if (!job || job.end) continue;
        session.notify(job.keep ? strings.staysAfterRun(job) : strings.endsWithRun(job));
      }
    });
  };
}
