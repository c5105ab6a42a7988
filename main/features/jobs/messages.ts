import type { Job, JobEnd } from './records';

const LONGEST_SHOWN_COMMAND = 80;

const ENDINGS: Record<Exclude<JobEnd['cause'], 'exited'>, string> = {
  failed: 'could not be run',
  lost: 'was cut off by a crash or a restart of the machine',
  closed: 'was stopped when Coppice closed',
  user: 'was stopped by the user',
  agent: 'was stopped by an agent',
  worktree: 'was stopped with its worktree',
  system: 'was stopped from outside Coppice',
  unguarded: 'was stopped, since its sandbox no longer held',
};

export function shortCommand(command: string): string {
  const line = command.trim().replace(/\s+/g, ' ');
  const start = line.slice(0, LONGEST_SHOWN_COMMAND).replace(/[\ud800-\udbff]$/, '');
  return start === line ? line : `${start}…`;
}

function stateOf({ end, keep, sandbox }: Job): string {
  if (!end) {
    const marks = [keep && 'outlives Coppice', sandbox === 'outside' && 'outside the sandbox'];
    return ['is running', ...marks].filter(Boolean).join(', ');
  }
  if (end.cause !== 'exited') return ENDINGS[end.cause];
  return end.signal ? `was ended by ${end.signal}` : `ended with exit status ${end.exitCode}`;
}

export const strings = {
  stateOf,
  headline: (job: Job) => `Job ${job.id} (${shortCommand(job.command)}) ${stateOf(job)}.`,
  description: 'Start, list, read or stop background jobs',
  usage: 'Use /bg, /bg ID, /bg kill ID or /bg start [--keep] [--unsandboxed] COMMAND.',
  title: 'Background jobs',
  none: 'This folder has no background job.',
  noSuchJob: (id: number, known: number[]) =>
    `There is no job ${id} in this folder.` +
    (known.length > 0 ? ` Its jobs: ${known.join(', ')}.` : ''),
  stillRunning: (id: number) => `Job ${id} is still running. Stop it first.`,
  emptyCommand: 'The command is empty.',
  keepNeedsFlag:
    'The sandbox ends with Coppice, so a job that outlives it must run outside. ' +
    'Add --unsandboxed, or leave out --keep.',
  unguarded: (path: string) =>
    `The sandbox could not keep it from ${path}, which changed outside. ` +
    'The job is not at fault, and can be started again.',
  addresses: (forwards: NonNullable<Job['forwards']>) =>
    forwards
      .map(({ port, outerPort }) =>
        port === outerPort
          ? `It listens on localhost:${port}, for your commands and for the user.`
          : `It listens on localhost:${port} for your commands. That port is taken on the user's machine, so they open localhost:${outerPort}.`,
      )
      .join(' '),
  refused: (reason: string) => `Not started: ${reason}`,
  endsWithRun: (job: Job) => `Job ${job.id} (${shortCommand(job.command)}) ends with this run.`,
  staysAfterRun: (job: Job) =>
    `Job ${job.id} (${shortCommand(job.command)}) runs on. ` +
    `To stop it: coppice -p "/bg kill ${job.id}"`,
  actions: {
    start: 'Run a command in the background',
    'start --keep': 'The same, and leave it running when Coppice closes',
  },
};
