// Tells the model what the sandbox kept a command from doing. Of files, the system says only that
// an operation failed, so the command's own words are the evidence.
import { relative } from 'node:path';
import type { ProcessOutcome } from '../../core/tools';
import { isInside } from '../files/real-path';
import { shellParser } from '../permissions/shell/parser';
import { readScript } from '../permissions/shell/reader';
import { programOf } from '../permissions/shell/words';

const KEPT_CHARACTERS = 8000;
const READ_ONLY = /read-only file system|\bEROFS\b|operation not permitted|\bEPERM\b/i;
const REFUSED =
  /permission denied|\bEACCES\b|resource busy|\bEBUSY\b|cannot (lock|update) (the )?ref/i;
const NO_CONNECTION = new RegExp(
  [
    'connection refused|network is unreachable|(failed|unable|could ?n.t) to connect',
    "could not (resolve|connect)|couldn't connect|can.?t connect|cannot connect",
    'failure in name resolution|fetch failed|connect tunnel failed|blocked by network allowlist',
    '\\b(?:ECONNREFUSED|ENETUNREACH|EAI_AGAIN|ENOTFOUND)\\b',
  ].join('|'),
  'i',
);
const LOCAL_PORT = /(?:localhost|127\.0\.0\.1|::1)\W{1,4}(?:port )?\d{2,5}\b/;
const CANNOT_STAGE = /can only add regular files|unsupported file type/;
const CANNOT_MOVE_BRANCH = /couldn't set 'refs\/|update_ref failed/;
// git says this and may still report success.
const FILE_LEFT_BEHIND = new RegExp(
  "^(?:error|warning): unable to (?:unlink(?: old)?|create file) '?(.+?)'?: " +
    '(?:Read-only file system|(?:Device or r|R)esource busy|Operation not permitted)',
  'gm',
);
const NOT_SIGNED_IN =
  /\bE?40[134]\b|unauthori[sz]ed|authentication|could not read (?:Username|Password)|ENEEDAUTH/i;

export interface Withheld {
  hidden: string[];
  /** Shown without their secrets. */
  masked: string[];
  unkept: string[];
  /** The folders from which a command would name a path, nearest first. */
  bases: string[];
  variables: string[];
  /** Hosts for which the user has a credential that has not been lent. */
  signInHosts: string[];
  /** The ports of the user's own servers that are closed to it. */
  closedPorts: () => Promise<number[]>;
}

/** What is known about one confined command. */
export class Evidence {
  readonly refusedHosts = new Set<string>();
  readonly remarks: string[] = [];
  #start = '';
  #end = '';

  constructor(
    private readonly command: string,
    private readonly tool: 'bash' | 'job_start' = 'bash',
    private readonly isReadOnly = false,
  ) {}

  get remedy(): string {
    if (this.isReadOnly)
      return 'Plan mode allows no more. If the task needs it, put it into the plan.';
    return `If the task needs it, call ${this.tool} again with "unsandboxed": true, which may ask the user.`;
  }

  addOutput(text: string): void {
    const room = KEPT_CHARACTERS - this.#start.length;
    this.#start += text.slice(0, room);
    this.#end = (this.#end + text.slice(room)).slice(-KEPT_CHARACTERS);
  }

  /** What the model is told, if anything. */
  async explain({ exitCode }: ProcessOutcome, withheld: Withheld): Promise<string | undefined> {
    const { command, tool } = this;
    const failed = exitCode !== 0;
    const said = this.#start + this.#end;
    // A pipe or a later command may hide a failure. Otherwise, what succeeded only quotes errors.
    const output = failed || /[|;\n]/.test(command) ? said : '';
    const cannotWrite = READ_ONLY.test(output) || (failed && REFUSED.test(output));
    const leftBehind = [...said.matchAll(FILE_LEFT_BEHIND)].map(([, path]) => path).slice(0, 10);
    const isNamed = (path: string, text: string) => {
      const base = withheld.bases.find((folder) => isInside(folder, path));
      return text.includes(base ? relative(base, path) : path);
    };
    const namedIn = (text: string, paths: string[]) =>
      paths.filter((path) => isNamed(path, text)).slice(0, 3);
    const both = `${command}\n${output}`;
    const complains = failed || /no such file|permission denied/i.test(output);
    // A hidden file may look empty, with no complaint at all.
    const hidden = namedIn(complains ? both : said ? '' : command, withheld.hidden);
    const masked = failed ? namedIn(both, withheld.masked) : [];
    const isRefused = cannotWrite || REFUSED.test(output);
    const unkept = isRefused ? namedIn(both, withheld.unkept) : [];
    const variables = withheld.variables.filter((name) => both.includes(name)).slice(0, 3);
    const hosts = [...this.refusedHosts].join(', ');
    const signIn =
      !hosts &&
      !this.isReadOnly &&
      NOT_SIGNED_IN.test(output) &&
      withheld.signInHosts.find((host) => both.includes(host));

    const cannotConnect = !hosts && NO_CONNECTION.test(output);
    const closed = (cannotConnect ? await withheld.closedPorts() : []).find((port) =>
      new RegExp(`\\b${port}\\b`).test(both),
    );

    const needingOutside = [
      hidden.length > 0 && `The sandbox hides ${hidden.join(', ')}.`,
      masked.length > 0 &&
        !signIn &&
        `The sandbox shows ${masked.join(', ')} read-only and without secrets.`,
      variables.length > 0 &&
        !signIn &&
        `The sandbox withholds the value of ${variables.join(', ')}.`,
      unkept.length > 0 &&
        `The sandbox keeps ${unkept.join(', ')} read-only, because undo has no copy of it.`,
      leftBehind.length > 0 &&
        `git could not change ${leftBehind.join(', ')}, which the sandbox keeps read-only, so ` +
          'the files no longer match what is checked out. Before you commit, put them right ' +
          'outside the sandbox: `git restore -- PATH`, or remove one that this commit does not have.',
      process.platform !== 'linux' &&
        CANNOT_MOVE_BRANCH.test(output) &&
        "The sandbox keeps that branch read-only: a command may move only its workspace's own. " +
          'git may have stopped halfway, so look at `git status`.',
      cannotWrite &&
        this.isReadOnly &&
        'The sandbox is read-only in plan mode: commands write only in $TMPDIR.',
      cannotWrite &&
        !this.isReadOnly &&
        'The sandbox may have blocked this. Commands write only in the workspace, $TMPDIR and ' +
          "tools' caches, and cannot read credentials or what read rules deny.",
      cannotConnect &&
        !closed &&
        !this.isReadOnly &&
        !LOCAL_PORT.test(both) &&
        "The sandbox may have blocked this. Commands reach the servers of this workspace's jobs, " +
          "and other hosts through an HTTP proxy. For a local server or database of the user's, " +
          `call ${tool} again with "reach": "localhost:PORT". Their Unix sockets, such as Docker's, stay closed.`,
    ].filter(Boolean);
    const findings = [
      ...this.remarks,
      hosts &&
        `The sandbox blocked connections to ${hosts}, which the user has not allowed. Do not try to get around that.`,
      closed &&
        this.isReadOnly &&
        `The user's own server at localhost:${closed} is closed in plan mode.`,
      closed &&
        !this.isReadOnly &&
        `The user's own server at localhost:${closed} is closed to the sandbox. If the task needs ` +
          `it, call ${tool} again with "reach": "localhost:${closed}", which asks the user.`,
      signIn &&
        `The sandbox withholds the user's credential for ${signIn}. To download with it, call ` +
          `${tool} again with "reach": "${signIn}", which asks the user.`,
      /could not create (?:leading )?director(?:y|ies) of '.*worktrees/.test(output) &&
        'The sandbox cannot add a worktree. To look at another commit, use ' +
          '`git archive REV | tar -x -C "$TMPDIR"`.',
      CANNOT_STAGE.test(output) &&
        'git cannot read the files that the sandbox hides. Stage the others by name.',
      tool === 'bash' &&
        (await leavesJob(command)) &&
        'What the command left in the background ended with it. Use `wait` to let it finish, or ' +
          'job_start for a server or whatever else should run on.',
      ...needingOutside,
      needingOutside.length > 0 && !hosts && this.remedy,
    ];
    return findings.filter(Boolean).join(' ') || undefined;
  }
}

/** Whether it starts a job that it neither waits for nor ends. Only Linux ends such a job. */
async function leavesJob(command: string): Promise<boolean> {
  if (process.platform !== 'linux' || !/(?<![&>])&(?![&>])/.test(command)) return false;
  const { hasBackgroundJob, commands } = readScript(await shellParser(), command, '');
  const seesToIt = commands.some(({ words }) => /^(?:wait|kill)$/.test(programOf(words[0]) ?? ''));
  return hasBackgroundJob === true && !seesToIt;
}
