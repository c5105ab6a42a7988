// What Coppice knows of those who write in an agent's folder beside its calls.
import type { Job } from '../../../features/jobs/records';
import { WorkspaceJobs } from '../../../features/jobs/workspace-jobs';
import { recordFileOf } from '../../../features/review/baselines';
import { changeRecord, readRecord } from '../../../features/review/record';
import type { Workspace } from '../../workspace/workspace';
import type { ToolHost } from '../tool-host';

/** An editor does not tell when it is closed, so this holds for as long as the worktree does. */
export async function noteOpenedInEditor(workspace: Workspace, path: string): Promise<void> {
  if (workspace.worktreeName === undefined) return;
  await changeRecord(await recordFileOf(workspace), (record) => {
    record.opened = [...new Set([...(record.opened ?? []), path])];
  });
}

/** The files and folders that someone else may write at any time. Absolute. */
export async function sharedPlacesIn({ workspace, handle }: ToolHost): Promise<string[]> {
  const jobs = await new WorkspaceJobs(workspace).list();
  if (jobs.some(({ end, sessionId }) => !end && sessionId !== handle.id))
    return [workspace.checkout?.path ?? workspace.cwd];
  return (await readRecord(await recordFileOf(workspace))).opened ?? [];
}

/** The sessions that are known to have no job, which spares a look before each call. */
const withoutJobs = new WeakSet<ToolHost>();

export function noteJobOf(host: ToolHost): void {
  withoutJobs.delete(host);
}

/** The session's background jobs that have run since that time. */
export async function ownJobs(host: ToolHost, since: number): Promise<Job[]> {
  if (withoutJobs.has(host)) return [];
  withoutJobs.add(host);
  const jobs = (await new WorkspaceJobs(host.workspace).list()).filter(
    ({ end, sessionId }) => sessionId === host.handle.id && (!end || end.at >= since),
  );
  if (jobs.length > 0) noteJobOf(host);
  return jobs;
}
