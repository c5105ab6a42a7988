import { msg, PhrasedError, type Words } from '../../core/text/phrase';
import type { Environment } from '../config/home';
import { findProgram } from '../processes/find-program';
import { Launcher } from './launcher';
import { encodePath } from './paths';
import { gitProblem } from './version';

export interface GitOptions {
  input?: string | Uint8Array;
  variables?: Environment;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** An exit status that is an answer, not a failure. */
  alsoFine?: number;
  /** Only so much of the output is wanted. */
  firstBytes?: number;
  /** Called once git is on its way, for work that would otherwise hold up its start. */
  meanwhile?: () => void;
}

/** git's status for an option that it does not know. */
const WRONG_USAGE = 129;

const launcher = new Launcher();

/** Where git was found, for each search path. */
const programs = new Map<string | undefined, string>();

/** Runs git, and returns what it printed. */
export async function spawnGit(
  args: string[],
  { cwd, environment }: { cwd: string; environment: Environment },
  { input, variables, signal, timeoutMs, alsoFine, firstBytes, meanwhile }: GitOptions = {},
): Promise<Buffer> {
  const missing = msg`Cannot run git: it is not installed, or ${cwd} is gone.`;
  const searchPath = environment.PATH ?? environment.Path;
  const program = programs.get(searchPath) ?? (await findProgram('git', environment));
  if (!program) throw new PhrasedError(missing);
  programs.set(searchPath, program);
  const env = { ...environment, ...variables, GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
  const bytes = typeof input === 'string' ? encodePath(input) : input;
  const execution = { program, args, cwd, env, input: bytes, timeout: timeoutMs };
  const running = launcher.execute({ ...execution, maxBuffer: firstBytes }, signal);
  meanwhile?.();
  const { stdout, stderr, failure } = await running;
  if (!failure || (alsoFine !== undefined && failure.code === alsoFine)) return stdout;
  if (stdout.length === firstBytes) return stdout;
  let problem: Words =
    stderr.toString().trim() || stdout.toString().trim().slice(-2000) || failure.message;
  if (failure.code === 'ENOENT') problem = missing;
  else if (failure.code === WRONG_USAGE) problem = (await gitProblem(environment)) ?? problem;
  else if (failure.killed && timeoutMs) problem = msg`git took over ${timeoutMs / 1000} s.`;
  throw new PhrasedError(problem, { cause: failure });
}
