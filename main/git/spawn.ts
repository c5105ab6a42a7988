import { execFile } from 'node:child_process';
import type { Environment } from '../config/home';
import { codeOf } from '../core/errors';

export interface GitOptions {
  input?: string | Uint8Array;
  signal?: AbortSignal;
  timeoutMs?: number;
}

const LARGEST_OUTPUT_BYTES = 128 * 2 ** 20;

/** Runs git, and returns what it printed. */
export function spawnGit(
  args: string[],
  { cwd, environment }: { cwd: string; environment: Environment },
  { input, signal, timeoutMs }: GitOptions = {},
): Promise<Buffer> {
  const options = {
    cwd,
    signal,
    env: { ...environment, GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' },
    encoding: 'buffer' as const,
    timeout: timeoutMs,
    maxBuffer: LARGEST_OUTPUT_BYTES,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const child = execFile('git', args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      let problem = stderr.toString().trim() || error.message;
      if (codeOf(error) === 'ENOENT')
        problem = `Cannot run git: it is not installed, or ${cwd} is gone.`;
      else if (error.killed && timeoutMs) problem = `git took over ${timeoutMs / 1000} s.`;
      reject(new Error(problem, { cause: error }));
    });
    child.stdin?.on('error', () => undefined).end(input);
  });
}
