import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { ProcessOptions, ProcessOutcome } from '../../core/tools';
import type { Environment } from '../config/home';
import { codeOf } from '../files/entries';
import { NO_NUL, TOO_LONG } from './command-line';
import { withoutInheritedFiles } from './inherited-files';
import { openOutputPipe } from './output-pipe';
import { OutputReader } from './output-reader';
import type { Invocation } from './platform';
import { newTree } from './trees';

export interface RunOptions extends ProcessOptions {
  cwd: string;
  environment: Environment;
  /** The bash that it runs in, if it is a shell command. */
  bash?: string;
  /** What it has started ends when it exits. */
  leavesNothing?: boolean;
}

/** The bash that would run a command line, and all that it would be given. */
export interface ShellCommand extends Invocation, RunOptions {
  line: string;
  unsandboxed?: boolean;
  /** A local port as `localhost:PORT`, or a host, that it wants opened first. */
  reach?: string;
}

/** Runs the command, in a sandbox if there is one. */
export type Confine = (command: ShellCommand) => Promise<ProcessOutcome>;

/**
 * Runs a program in a session of its own, where it has no terminal to prompt on. A timeout, an
 * abort and the end of Coppice each end all that it started.
 */
export async function runProcess(
  { program, args }: Invocation,
  { cwd, environment, bash, leavesNothing, input, timeoutMs, signal, onOutput }: RunOptions,
): Promise<ProcessOutcome> {
  const isWindows = process.platform === 'win32';
  const tree = newTree({ shell: isWindows ? bash : '/bin/sh', environment });
  const pipe = bash === undefined ? undefined : await openOutputPipe();
  const output = pipe?.descriptor ?? 'pipe';
  let child;
  try {
    signal?.throwIfAborted();
    const start = withoutInheritedFiles({ program, args }, bash, process.platform);
    child = spawn(start.program, start.args, {
      cwd,
      env: { ...environment, ...tree.mark },
      stdio: [input === undefined ? 'ignore' : 'pipe', output, output],
      detached: !isWindows,
      windowsHide: true,
    });
  } catch (error) {
    pipe?.reader.destroy();
    throw cannotStart(error as Error, program, cwd);
  } finally {
    pipe?.release();
  }
  const exited = new Promise<Omit<ProcessOutcome, 'timedOut'>>((resolve, reject) => {
    child.once('exit', (exitCode, by) => resolve({ exitCode, signal: by }));
    child.once('error', (error) => reject(cannotStart(error, program, cwd)));
  });
  if (child.pid === undefined) {
    pipe?.reader.destroy();
    await exited;
  } else tree.started(child.pid);
  // A program is free to exit without reading its input.
  child.stdin?.on('error', () => undefined).end(input);

  let timedOut = false;
  let ending: Promise<void> | undefined;
  const end = () => void (ending ??= tree.end());
  const onTimeout = () => {
    timedOut = true;
    end();
  };
  const timer = timeoutMs === undefined ? undefined : setTimeout(onTimeout, timeoutMs);
  signal?.addEventListener('abort', end);
  const reader = new OutputReader(
    pipe
      ? [['stdout', pipe.reader]]
      : [
          ['stdout', child.stdout as Socket],
          ['stderr', child.stderr as Socket],
        ],
    onOutput,
    end,
  );

  try {
    const exit = await exited;
    clearTimeout(timer);
    // On Windows a tree is known by the id of its first process, which is now free for another.
    if (leavesNothing && !isWindows) end();
    await ending;
    await reader.drain();
    return { ...exit, timedOut };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
    reader.stop();
    await ending;
    tree.exited();
  }
}

function cannotStart(error: Error, program: string, cwd: string): Error {
  switch (codeOf(error)) {
    case 'ENOENT':
      return new PhrasedError(
        msg`Cannot start ${program}: it is not installed, or ${cwd} is gone.`,
      );
    case 'E2BIG':
    case 'ENAMETOOLONG':
      return new PhrasedError(TOO_LONG);
    case 'ERR_INVALID_ARG_VALUE':
      return new PhrasedError(NO_NUL);
    default:
      return error;
  }
}
