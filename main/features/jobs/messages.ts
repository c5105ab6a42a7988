import { joined, msg, sentences, type Words } from '../../core/text/phrase';
import type { Job, JobEnd } from './records';

const LONGEST_SHOWN_COMMAND = 80;

const ENDINGS: Record<Exclude<JobEnd['cause'], 'exited'>, Words> = {
  failed: msg`could not be run`,
  lost: msg`was cut off by a crash or a restart of the machine`,
  closed: msg`was stopped when Coppice closed`,
  user: msg`was stopped by the user`,
  agent: msg`was stopped by an agent`,
  worktree: msg`was stopped with its worktree`,
  system: msg`was stopped from outside Coppice`,
  unguarded: msg`was stopped, since its sandbox no longer held`,
};

export function shortCommand(command: string): string {
  const line = command.trim().replace(/\s+/g, ' ');
  const start = line.slice(0, LONGEST_SHOWN_COMMAND).replace(/[\ud800-\udbff]$/, '');
  return start === line ? line : `${start}…`;
}

function stateOf({ end, keep, sandbox }: Job): Words {
  if (!end) {
    const marks = [
      keep && msg`outlives Coppice`,
      sandbox === 'outside' && msg`outside the sandbox`,
    ];
    return marks.some(Boolean) ? msg`is running, ${joined(marks, ', ')}` : msg`is running`;
  }
  if (end.cause !== 'exited') return ENDINGS[end.cause];
  return end.signal ? msg`was ended by ${end.signal}` : msg`ended with exit status ${end.exitCode}`;
}

export const messages = {
  stateOf,
  headline: (job: Job) => msg`Job ${job.id} (${shortCommand(job.command)}) ${stateOf(job)}.`,
  none: msg`This folder has no background job.`,
  keepNeedsFlag: sentences(
    msg`The sandbox ends with Coppice, so a job that outlives it must run outside.`,
    msg`Add --unsandboxed, or leave out --keep.`,
  ),
  unguarded: (path: Words) =>
    sentences(
      msg`The sandbox could not keep it from ${path}, which changed outside.`,
      msg`The job is not at fault, and can be started again.`,
    ),
  addresses: (forwards: NonNullable<Job['forwards']>) =>
    forwards
      .map(({ port, outerPort }) =>
        port === outerPort
          ? `It listens on localhost:${port}, for your commands and for the user.`
          : `It listens on localhost:${port} for your commands. That port is taken on the user's machine, so they open localhost:${outerPort}.`,
      )
      .join(' '),
  endsWithRun: (job: Job) => msg`Job ${job.id} (${shortCommand(job.command)}) ends with this run.`,
  staysAfterRun: (job: Job) =>
    msg`Job ${job.id} (${shortCommand(job.command)}) runs on. To stop it: coppice -p "/bg kill ${job.id}"`,
};
