import { dirname, join } from 'node:path';
import { CoppiceError } from '../../../core/text/phrase';
import type { Environment } from '../../../platform/config/home';
import { findProgram } from '../../../platform/processes/find-program';
import { runProcess } from '../../../platform/processes/run';

const TIMEOUT_MS = 5 * 60_000;

/** How to start npm with no shell. On Windows it is a script beside Node. */
export async function npmInvocation(args: string[], environment: Environment) {
  const isWindows = process.platform === 'win32';
  const program = await findProgram(isWindows ? 'node' : 'npm', environment);
  if (!program) throw CoppiceError.failed`That needs npm, which is not on PATH.`;
  const script = join(dirname(program), 'node_modules', 'npm', 'bin', 'npm-cli.js');
  return { program, args: isWindows ? [script, ...args] : args };
}

/** Runs no script of any package. Returns what it printed on stdout. */
export async function runNpm(
  args: string[],
  cwd: string,
  environment: Environment,
  { onLog, signal }: { onLog?: (text: string) => void; signal?: AbortSignal } = {},
) {
  const output = { stdout: '', stderr: '' };
  // A dependency from git would be built with its own scripts, so npm is given no git.
  const guarded = [...args, '--ignore-scripts', `--git=${join(cwd, 'no-git', 'git')}`];
  const { exitCode } = await runProcess(await npmInvocation(guarded, environment), {
    cwd,
    environment,
    timeoutMs: TIMEOUT_MS,
    signal,
    onOutput(text, stream) {
      output[stream] += text;
      if (stream === 'stderr') onLog?.(text);
    },
  });
  if (exitCode === 0) return output.stdout;
  const complaint = output.stderr.replace(/^npm http .*\n/gm, '').trim();
  throw CoppiceError.failed`npm failed: ${complaint.slice(0, 1000)}`;
}
