// Tells the model what the sandbox kept a command from doing. Of files, the system says only that
// an operation failed, so the command's own words are the evidence.
import { relative } from 'node:path';
import type { ProcessOutcome } from '../core/tools';
import { isInside } from '../files/real-path';
import { shellParser } from '../permissions/shell/parser';
import { readScript } from '../permissions/shell/reader';
import { programOf } from '../permissions/shell/words';

const KEPT_CHARACTERS = 8000;
// Newer versions of git say this after a commit in a worktree that has gone well.
const HARMLESS = /^.*packed-refs\.lock.*$/gm;
const READ_ONLY = /read-only file system|\bEROFS\b|operation not permitted|\bEPERM\b/i;
const REFUSED =
  /permission denied|\bEACCES\b|resource busy|\bEBUSY\b|cannot (lock|update) (the )?ref/i;
const NO_CONNECTION = new RegExp(
  [
    'connection refused|network is unreachable|(failed|unable|could ?n.t) to connect',
    "could not (resolve|connect)|couldn't connect|can.?t connect|cannot connect",
    'failure in name resolution|fetch failed|connect tunnel failed|blocked by network allowlist',
    'ECONNREFUSED|ENETUNREACH|EAI_AGAIN|ENOTFOUND',
  ].join('|'),
  'i',
);
const CANNOT_STAGE = /can only add regular files|unsupported file type/;
const CANNOT_MOVE_BRANCH = /couldn't set 'refs\/|update_ref failed/;
// git says this and may still report success.
const FILE_LEFT_BEHIND = new RegExp(
  "^(?:error|warning): unable to (?:unlink(?: old)?|create file) '?(.+?)'?: " +
    '(?:Read-only file system|(?:Device or r|R)esource busy|Operation not permitted)',
  'gm',
);
const NOT_PERMITTED = /operation not permitted|\bEPERM\b/i;
const ABOUT_SOCKET = /(?:listen|connect) EPERM|\bsocket\b|\.sock\b|AF_UNIX/i;

const remedyWith = (tool: string) =>
  `If the task needs it, call ${tool} again with "unsandboxed": true, which may ask the user.`;

/** What is known about one confined command. */
export class Evidence {
  readonly refusedHosts = new Set<string>();
  readonly remarks: string[] = [];
  #start = '';
  #end = '';

  constructor(
    private readonly command: string,
    private readonly tool: 'bash' | 'job_start' = 'bash',
  ) {}

  addOutput(text: string): void {
    const room = KEPT_CHARACTERS - this.#start.length;
    this.#start += text.slice(0, room);
    this.#end = (this.#end + text.slice(room)).slice(-KEPT_CHARACTERS);
  }

  /** `bases` are the folders from which a command would name a hidden path, nearest first. */
  async explain(
    { exitCode }: ProcessOutcome,
    hiddenPaths: string[],
    bases: string[],
    unkeptPaths: string[] = [],
  ) {
    const failed = exitCode !== 0;
    const said = this.#start + this.#end;
    // A pipe or a later command may hide a failure. Otherwise, what succeeded only quotes errors.
    const mayHideFailure = /[|;\n]/.test(this.command);
    const output = failed ? said : mayHideFailure ? said.replace(HARMLESS, '') : '';
    const usesSocket = NOT_PERMITTED.test(output) && ABOUT_SOCKET.test(output);
    const cannotWrite = usesSocket
      ? /read-only file system|\bEROFS\b/i.test(output)
      : READ_ONLY.test(output) || (failed && REFUSED.test(output));
    const leftBehind = [...said.matchAll(FILE_LEFT_BEHIND)].map(([, path]) => path).slice(0, 10);
    const isNamed = (path: string) => {
      const base = bases.find((folder) => isInside(folder, path));
      return `${this.command}\n${output}`.includes(base ? relative(base, path) : path);
    };
    const complains = failed || /no such file|permission denied/i.test(output);
    const hidden = complains ? hiddenPaths.filter(isNamed).slice(0, 3) : [];
    const isRefused = cannotWrite || REFUSED.test(output);
    const unkept = isRefused ? unkeptPaths.filter(isNamed).slice(0, 3) : [];
    const hosts = [...this.refusedHosts].join(', ');

    const findings = [
      hosts && `The sandbox blocked connections to ${hosts}, which the user has not allowed.`,
      ...this.remarks,
      hidden.length > 0 && `The sandbox hides ${hidden.join(', ')}.`,
      unkept.length > 0 &&
        `The sandbox keeps ${unkept.join(', ')} read-only, because undo has no copy of it.`,
      CANNOT_STAGE.test(output) &&
        'git cannot read the files that the sandbox hides. Stage the others by name.',
      leftBehind.length > 0 &&
        `git could not change ${leftBehind.join(', ')}, which the sandbox keeps read-only, so ` +
          'the files no longer match what is checked out. Before you commit, put them right ' +
          'outside the sandbox: `git restore -- PATH`, or remove one that this commit does not have.',
      CANNOT_MOVE_BRANCH.test(output) &&
        "The sandbox keeps that branch read-only: a command may move only its workspace's own. " +
          'git may have stopped halfway, so look at `git status`.',
      usesSocket &&
        "The sandbox blocks Unix sockets, even a command's own. A TCP port on 127.0.0.1 works " +
          'within one command.',
      cannotWrite &&
        'The sandbox may have blocked this. Commands write only in the workspace, $TMPDIR and ' +
          "package caches; git's config, hooks and other worktrees' branches are read-only, " +
          'and files that read rules deny cannot be read.',
      !hosts &&
        NO_CONNECTION.test(output) &&
        'The sandbox may have blocked this. It has no way to local servers or databases, and ' +
          'reaches other hosts only through its HTTP proxy.',
      this.tool === 'bash' &&
        (await leavesJob(this.command)) &&
        'What the command left in the background ended with it, and a server started in the ' +
          'sandbox cannot be reached from outside the command. Use `wait` to let it finish, or ' +
          'job_start for what should run on.',
    ].filter(Boolean);
    if (findings.length === 0) return undefined;
    return [...findings, hosts ? 'Do not try to get around that.' : remedyWith(this.tool)].join(
      ' ',
    );
  }
}

/** Whether it starts a job that it neither waits for nor ends. Only Linux ends such a job. */
async function leavesJob(command: string): Promise<boolean> {
  if (process.platform !== 'linux' || !/(?<![&>])&(?![&>])/.test(command)) return false;
  const { hasBackgroundJob, commands } = readScript(await shellParser(), command, '');
  const seesToIt = commands.some(({ words }) => /^(?:wait|kill)$/.test(programOf(words[0]) ?? ''));
  return hasBackgroundJob === true && !seesToIt;
}
