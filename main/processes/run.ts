import { execFile, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Environment } from '../config/home';
import { codeOf } from '../core/errors';
import { pause } from '../core/timing';
import type { ProcessOptions, ProcessOutcome } from '../core/tools';
import { treeKiller, type Invocation } from './platform';

export interface RunOptions extends ProcessOptions {
  cwd: string;
  environment: Environment;
}

const KILL_AFTER_MS = 400;
// A child left in the background keeps the pipes open, so their end cannot be waited for.
const DRAIN_MS = 100;
const MOST_DRAINS = 10;

/** Runs a program in a process group of its own, which a timeout or an abort ends as a whole. */
export async function runProcess(
  { program, args }: Invocation,
  { cwd, environment, timeoutMs, signal, onOutput }: RunOptions,
): Promise<ProcessOutcome> {
  signal?.throwIfAborted();
  const child = spawn(program, args, {
    cwd,
    env: environment,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });

  let activity = 0;
  let unhandled = 0;
  let listening = true;
  for (const name of ['stdout', 'stderr'] as const) {
    const stream = child[name].setEncoding('utf8');
    stream.on('data', (text: string) => {
      if (!listening) return;
      activity++;
      const handling = onOutput(text, name);
      if (!handling) return;
      unhandled++;
      stream.pause();
      void handling.finally(() => {
        unhandled--;
        stream.resume();
      });
    });
  }

  let timedOut = false;
  let ending: Promise<void> | undefined;
  const end = () => void (ending ??= endTree(child.pid));
  const onTimeout = () => {
    timedOut = true;
    end();
  };
  const timer = timeoutMs === undefined ? undefined : setTimeout(onTimeout, timeoutMs);
  signal?.addEventListener('abort', end);
  const closed = new AbortController();
  child.once('close', () => closed.abort());

  try {
    const exit = await new Promise<Omit<ProcessOutcome, 'timedOut'>>((resolve, reject) => {
      child.once('exit', (exitCode, by) => resolve({ exitCode, signal: by }));
      child.once('error', (error) => reject(cannotStart(error, program, cwd)));
    });
    for (let drains = 0, seen = -1; drains < MOST_DRAINS && !closed.signal.aborted; drains++) {
      if (seen === activity && unhandled === 0) break;
      seen = activity;
      await pause(DRAIN_MS, closed.signal);
    }
    await ending;
    return { ...exit, timedOut };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
    // Closing the pipes would kill a background child at its next write, so they are drained.
    listening = false;
    for (const stream of [child.stdout, child.stderr]) (stream as Socket).unref();
  }
}

async function endTree(pid: number | undefined): Promise<void> {
  if (pid === undefined) return;
  const killer = treeKiller(pid, process.platform);
  if ('program' in killer) {
    return new Promise((resolve) => execFile(killer.program, killer.args, () => resolve()));
  }
  signalGroup(killer.group, 'SIGTERM');
  for (let waited = 0; waited < KILL_AFTER_MS && signalGroup(killer.group, 0); waited += 20) {
    await pause(20);
  }
  signalGroup(killer.group, 'SIGKILL');
}

/** Returns whether anyone was there to get the signal. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(group, signal);
  } catch {
    return false;
  }
}

function cannotStart(error: Error, program: string, cwd: string): Error {
  if (codeOf(error) !== 'ENOENT') return error;
  return new Error(`Cannot start ${program}: it is not installed, or ${cwd} is gone.`);
}
