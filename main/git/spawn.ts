import { execFile } from 'node:child_process';
import type { Environment } from '../config/home';
import { codeOf } from '../core/errors';
import { findProgram } from '../processes/find-program';

export interface GitOptions {
  input?: string | Uint8Array;
  variables?: Environment;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** An exit status that is an answer, not a failure. */
  alsoFine?: number;
}

const LARGEST_OUTPUT_BYTES = 128 * 2 ** 20;

/** Where git was found, for each search path. */
const programs = new Map<string | undefined, string>();

/** Runs git, and returns what it printed. */
export async function spawnGit(
  args: string[],
  { cwd, environment }: { cwd: string; environment: Environment },
  { input, variables, signal, timeoutMs, alsoFine }: GitOptions = {},
): Promise<Buffer> {
  const missing = `Cannot run git: it is not installed, or ${cwd} is gone.`;
  const searchPath = environment.PATH ?? environment.Path;
  const program = programs.get(searchPath) ?? (await findProgram('git', environment));
  if (!program) throw new Error(missing);
  programs.set(searchPath, program);
  const options = {
    cwd,
    signal,
    env: { ...environment, ...variables, GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' },
    encoding: 'buffer' as const,
    timeout: timeoutMs,
    maxBuffer: LARGEST_OUTPUT_BYTES,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (!error || (alsoFine !== undefined && error.code === alsoFine)) return resolve(stdout);
      let problem =
        stderr.toString().trim() || stdout.toString().trim().slice(-2000) || error.message;
      if (codeOf(error) === 'ENOENT') problem = missing;
      else if (error.killed && timeoutMs) problem = `git took over ${timeoutMs / 1000} s.`;
      reject(new Error(problem, { cause: error }));
    });
    child.stdin?.on('error', () => undefined).end(input);
  });
}
