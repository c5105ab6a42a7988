// Every request at a large window carries these three, so they have few words. Results say more.
import { textBlock } from '../../core/messages';
import type { Words } from '../../core/text/phrase';
import type { Tool, ToolContext, ToolResult } from '../../core/tools';
import type { Session, Sessions } from '../../engine/session/session';
import { AwaitedJobs } from './awaited';
import type { WorkspaceJobs } from './jobs';
import { messages } from './messages';
import type { Job } from './records';
import { reportOn } from './reports';
import { startJob, willWake, wouldEscape, type Order } from './start';

const LONGEST_WAIT_SECONDS = 86_400;
const ROOM_FOR_REMARKS = 1200;
const LEAST_OUTPUT_BYTES = 500;
const READ_KEY = 'jobs.read:';

const id = { type: 'integer', description: "The job's number" };

export function startTool(jobs: WorkspaceJobs, sessions: Sessions): Tool<Order> {
  const check = (order: Order, { session }: ToolContext) => {
    if (!jobs.workspace.tools.has('bash'))
      throw new Error('The bash tool is turned off, and jobs with it.');
    if (wouldEscape(order, sessions.of(session))) {
      throw new Error(
        'Not started: the sandbox ends with Coppice, so a job with "keep" would run outside it. ' +
          'Leave "keep" out, or add "unsandboxed": true, which may ask the user.',
      );
    }
  };
  return {
    name: 'job_start',
    description: 'Run a server or long command as a background job.',
    parameters: {
      type: 'object',
      properties: {
        command: { type: 'string', description: 'The bash command line' },
        description: { type: 'string', description: 'A few words on why, for the user' },
        wake: { type: 'boolean', description: 'Be woken when it ends. Not for servers' },
        unsandboxed: { type: 'boolean', description: 'Only if the sandbox blocked it' },
        reach: { type: 'string', description: 'As for bash' },
        keep: { type: 'boolean', description: 'Outlive the app. Only if asked' },
      },
      required: ['command'],
    },
    kind: 'exec',
    permissionsAs: 'bash',
    summary: ({ command }) => command,
    preview(order, context) {
      check(order, context);
      return { type: 'command', command: order.command };
    },
    async execute(order, context) {
      check(order, context);
      const session = sessions.of(context.session);
      const job = await startJob(session, jobs, order, context.callId, context.signal);
      const text = await read(job, jobs, context);
      if (job.end) return result(text, job.end.exitCode !== 0);
      return result(`${text}\n[${adviceOn(order, session)}]`);
    },
  };
}

export function outputTool(
  jobs: WorkspaceJobs,
): Tool<{ id?: number; wait?: number; from?: number }> {
  return {
    name: 'job_output',
    description: "Read a job's new output. No id: list jobs.",
    parameters: {
      type: 'object',
      properties: {
        id,
        wait: { type: 'number', description: 'Seconds to wait for its end' },
        from: { type: 'integer', description: 'Byte to read from' },
      },
    },
    kind: 'read',
    summary: (args) => (args.id === undefined ? 'all' : String(args.id)),
    async execute({ id, wait = 0, from }, context) {
      if (id === undefined)
        return result((await jobs.list()).map(messages.headline).join('\n') || messages.none);
      let job = await jobs.get(id);
      if (wait > 0 && !job.end) {
        const patience = new AbortController();
        const waitMs = Math.min(wait, LONGEST_WAIT_SECONDS) * 1000;
        const timer = setTimeout(() => patience.abort(), waitMs);
        const either = AbortSignal.any([context.signal, patience.signal]);
        job = (await jobs.store.ended(id, either).finally(() => clearTimeout(timer))) ?? job;
      }
      const text = await read(job, jobs, context, from);
      if (job.end || wait <= 0) return result(text);
      // The time also keeps one patient wait after another from looking like a loop.
      const seconds = Math.round((Date.now() - job.startedAt) / 1000);
      return result(`${text}\n[It has run for ${seconds} s.]`);
    },
  };
}

export function killTool(jobs: WorkspaceJobs): Tool<{ id: number }> {
  return {
    name: 'job_kill',
    description: 'Stop a job.',
    parameters: { type: 'object', properties: { id }, required: ['id'] },
    summary: (args) => String(args.id),
    preview: async (args) => ({
      type: 'text',
      text: String(messages.headline(await jobs.get(args.id))),
    }),
    execute: async (args, context) =>
      result(await read(await jobs.stop(args.id, 'agent'), jobs, context)),
  };
}

/** Without `from`, the end of what this session has not read yet. */
async function read(job: Job, { store }: WorkspaceJobs, context: ToolContext, from?: number) {
  const { session, resultLimit, signal } = context;
  const seen = Number(session.getState(READ_KEY + job.id) ?? 0);
  const { text, end } = await reportOn(job, store, {
    from: Math.max(0, from ?? seen),
    limit: Math.max(LEAST_OUTPUT_BYTES, resultLimit - ROOM_FOR_REMARKS),
    take: from === undefined ? 'last' : 'first',
  });
  // After a stop, the model may never see this result.
  if (signal.aborted) return text;
  if (end > seen) session.setState(READ_KEY + job.id, end);
  if (job.end) new AwaitedJobs(session).remove(job.id);
  return text;
}

function adviceOn(order: Order, session: Session): string {
  let ending = 'Its end does not wake you: you hear of it with your next request.';
  if (willWake(order, session)) ending = 'You may end your turn: its end wakes you.';
  else if (session.options.unattended && !session.options.staysOpen && !order.keep)
    ending = 'It is stopped when you finish, so wait for it if its result matters.';
  return `job_output reads it or waits for it, and job_kill stops it. ${ending}`;
}

function result(text: Words, isError = false): ToolResult {
  return { content: [textBlock(String(text))], isError };
}
