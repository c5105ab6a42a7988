// Tells the model what the sandbox kept a command from doing. Of files, the system says only that
// an operation failed, so the command's own words are the evidence.
import { relative } from 'node:path';
import type { ProcessOutcome } from '../core/tools';
import { isInside } from '../files/real-path';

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
const IN_BACKGROUND = /(?<![&>|<])&(?![&>])\s*($|[\n)]|disown|sleep|echo)/;

const REMEDY =
  'If the task needs it, call bash again with "unsandboxed": true, which may ask the user.';

/** What is known about one confined command. */
export class Evidence {
  readonly refusedHosts = new Set<string>();
  readonly undone: string[] = [];
  #start = '';
  #end = '';

  constructor(private readonly command: string) {}

  addOutput(text: string): void {
    const room = KEPT_CHARACTERS - this.#start.length;
    this.#start += text.slice(0, room);
    this.#end = (this.#end + text.slice(room)).slice(-KEPT_CHARACTERS);
  }

  /** `bases` are the folders from which a command would name a hidden path, nearest first. */
  explain({ exitCode, timedOut }: ProcessOutcome, hiddenPaths: string[], bases: string[]) {
    const failed = exitCode !== 0;
    const said = this.#start + this.#end;
    // A pipe or a later command may hide a failure. Otherwise, what succeeded only quotes errors.
    const mayHideFailure = /[|;\n]/.test(this.command);
    const output = failed ? said : mayHideFailure ? said.replace(HARMLESS, '') : '';
    const cannotWrite = READ_ONLY.test(output) || (failed && REFUSED.test(output));
    const isNamed = (path: string) => {
      const base = bases.find((folder) => isInside(folder, path));
      return `${this.command}\n${output}`.includes(base ? relative(base, path) : path);
    };
    const complains = failed || /no such file|permission denied/i.test(output);
    const hidden = complains ? hiddenPaths.filter(isNamed).slice(0, 3) : [];
    const hosts = [...this.refusedHosts].join(', ');

    const findings = [
      hosts && `The sandbox blocked connections to ${hosts}, which the user has not allowed.`,
      this.undone.length > 0 &&
        `The sandbox removed ${this.undone.join(', ')}: it would redirect git.`,
      hidden.length > 0 && `The sandbox hides ${hidden.join(', ')}.`,
      CANNOT_STAGE.test(output) &&
        'git cannot read the files that the sandbox hides. Stage the others by name.',
      cannotWrite &&
        'The sandbox may have blocked this. Commands write only in the workspace, $TMPDIR and ' +
          "package caches; git's config, hooks and other branches are read-only, and files that " +
          'read rules deny cannot be read.',
      !hosts &&
        NO_CONNECTION.test(output) &&
        'The sandbox may have blocked this. It has no way to local servers or databases, and ' +
          'reaches other hosts only through its HTTP proxy.',
      (timedOut || IN_BACKGROUND.test(this.command)) &&
        'A server started in the sandbox cannot be reached from outside the command.',
    ].filter(Boolean);
    if (findings.length === 0) return undefined;
    return [...findings, hosts ? 'Do not try to get around that.' : REMEDY].join(' ');
  }
}
