// Starts a job that has been allowed.
import { CoppiceError } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import { payerFor, undoerFor } from '../../engine/session/profile';
import type { Session } from '../../engine/session/session';
import { markUnconfined } from '../../engine/session/unconfined';
import { existingFolder } from '../../engine/workspace/projects';
import { COMMAND_MARK, markOf } from '../../platform/processes/marks';
import { knownKeys, withoutKeys } from '../../platform/secrets/known-keys';
import { AwaitedJobs } from './awaited';
import type { WorkspaceJobs } from './jobs';
import { messages } from './messages';
import { readOutput } from './output';
import type { Job } from './records';
import { runJob, type Processes } from './run';
import { startSupervisor } from './supervisor';

export interface Order {
  command: string;
  unsandboxed?: boolean;
  keep?: boolean;
  reach?: string;
  wake?: boolean;
}

// A mistyped command or a port that is taken shows in this time, which saves the model a request.
const FIRST_LOOK_MS = 500;
const SIGN_OF_LIFE_MS = { longest: 4500, every: 100 };

/** The sandbox ends with Coppice, so a job that stays must have been let out in so many words. */
export function wouldEscape({ keep, unsandboxed }: Order, { workspace }: Session): boolean {
  return keep === true && unsandboxed !== true && workspace.sandbox.active;
}

/** A subagent is gone once it has reported. */
export function willWake({ wake }: Order, session: Session): boolean {
  return wake === true && payerFor(session) === session;
}

/** Returns the job as it is a moment later. With the signal of a call, at its first sign of life. */
export async function startJob(
  session: Session,
  jobs: WorkspaceJobs,
  order: Order,
  callId: string,
  signal?: AbortSignal,
): Promise<Job> {
  const { workspace } = session;
  const { command, keep = false, unsandboxed } = order;
  if (!command.trim()) throw CoppiceError.usage`The command is empty.`;
  await Promise.all([existingFolder(workspace.cwd), workspace.sandbox.settle()]);
  if (wouldEscape(order, session)) throw new CoppiceError('usage', messages.keepNeedsFlag);
  const sandbox = workspace.sandbox.active ? (unsandboxed ? 'outside' : 'inside') : 'none';

  if (sandbox !== 'inside') await markUnconfined(session, callId, sandbox);
  const undoer = undoerFor(session);
  // Without a call, it is the user who starts it.
  const sessionId = callId ? undoer.id : undefined;
  const { job, over } = await jobs.store.add(workspace.cwd, async (id) => {
    const { cwd } = workspace;
    const startedAt = Date.now();
    const job: Job = { version: 1, id, command, cwd, keep, sandbox, startedAt, sessionId };
    const { over } = keep
      ? await inSupervisor(job, jobs)
      : await inEngine(job, jobs, session, callId, order.reach);
    return { job, over };
  });
  new AwaitedJobs(session.handle).add(job);
  jobs.all.sessionsWithout.delete(undoer);
  const gone = new AbortController();
  void over.then(() => {
    gone.abort();
    jobs.all.runnerGone.emit();
    return undoer.backgroundWorkEnded();
  });

  await pause(FIRST_LOOK_MS, gone.signal);
  if (signal) await signOfLife(job.id, jobs, AbortSignal.any([signal, gone.signal]));
  const seen = await jobs.get(job.id);
  const wakes = willWake(order, session) && !signal?.aborted;
  if (!seen.end) jobs.all.endingsOf(session).attend(job.id, over, wakes);
  return seen;
}

/** Waits briefly until the job has printed something, or opened a port in the sandbox. */
async function signOfLife(id: number, jobs: WorkspaceJobs, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + SIGN_OF_LIFE_MS.longest;
  const wanted = { from: 0, limit: 0, take: 'first' } as const;
  while (!signal.aborted && performance.now() < deadline) {
    const { total } = await readOutput(jobs.store.outputFolder(id), wanted);
    if (total > 0 || (await jobs.get(id)).forwards?.length) return;
    await pause(SIGN_OF_LIFE_MS.every, signal);
  }
}

async function inEngine(
  job: Job,
  jobs: WorkspaceJobs,
  session: Session,
  callId: string,
  reach?: string,
) {
  const processes: Processes = (signal, { stop, setForwards }) =>
    session.processesFor(callId, signal, {
      id: job.id,
      onUnguarded: (path) => stop('unguarded', messages.unguarded(path)),
      onForwards(forwards) {
        setForwards(forwards);
        // The job's output names a port at which the user would find another server, or none.
        if (forwards.some(({ port, outerPort }) => port !== outerPort))
          session.handle.inject(`Job ${job.id}: ${messages.addresses(forwards)}`);
      },
    });
  const { ended } = await jobs.all.own(() => runJob(jobs.store, job, processes, reach));
  return { over: ended as Promise<unknown> };
}

async function inSupervisor(job: Job, { store, workspace }: WorkspaceJobs) {
  const { environment, configuration } = workspace;
  const { exited } = await startSupervisor({
    folder: store.folder,
    job,
    environment: { ...withoutKeys(environment, configuration), [COMMAND_MARK]: markOf(job.cwd) },
    shellPath: configuration.settings.shell?.path,
    keys: knownKeys.entries,
  });
  return { over: exited };
}
