// Keeps track of the process trees that commands start, and ends them: one on request, and all of
// them when Coppice ends, however that comes about.
import { execFile, spawn, type ChildProcessByStdio } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Socket } from 'node:net';
import { parse } from 'node:path';
import type { Writable } from 'node:stream';
import type { Environment } from '../config/home';
import { END_AT_END_OF_INPUT } from './tree-script';

export interface Tree {
  /** For the environment of its first process. */
  mark: Environment;
  started(pid: number): void;
  end(): Promise<void>;
  /** Its first process has exited. Others may live on. */
  exited(): void;
}

/** The shell that runs the script. On Windows there is one only where Git Bash is known. */
export type Reaper = { shell: string | undefined; environment: Environment };

// Unique in its name, so that a Coppice that a command starts adds its mark to ours.
const VARIABLE = `COPPICE_TREE_${randomBytes(6).toString('hex').toUpperCase()}`;
const RECHECK_MS = 5000;
const LONGEST_SWEEP_MS = 5000;
const isWindows = process.platform === 'win32';

const groups = new Set<number>();
let trees = 0;
/** Waits for the end of its input, which the system brings about when this process is gone. */
let watchdog: ChildProcessByStdio<Writable, null, null> | undefined;

export function newTree(reaper: Reaper): Tree {
  const value = `${++trees}.`;
  let leader: number | undefined;
  watch(reaper);
  return {
    mark: { [VARIABLE]: value },
    started(pid) {
      leader = pid;
      if (isWindows) return;
      groups.add(pid);
      tellWatchdog();
    },
    async end() {
      if (leader === undefined) return;
      if (isWindows) {
        const args = ['/pid', String(leader), '/t', '/f'];
        await new Promise((done) => execFile('taskkill', args, { windowsHide: true }, done));
      }
      await sweep(reaper, `${VARIABLE}=${value}\n${isWindows ? '' : leader}\n`);
      // The script may not have started, if the command used up the processes that are allowed.
      if (!isWindows) sendSignal(-leader, 'SIGKILL');
    },
    exited() {
      if (leader !== undefined && groups.has(leader)) forgetOnceEmpty(leader);
    },
  };
}

function startScript({ shell, environment }: Reaper) {
  if (shell === undefined) return undefined;
  const child = spawn(shell, ['-c', END_AT_END_OF_INPUT], {
    cwd: parse(process.execPath).root,
    // The user's PATH could lead to programs of the project, and these run outside the sandbox.
    env: isWindows
      ? environment
      : { PATH: '/usr/bin:/bin:/run/current-system/sw/bin', LC_ALL: 'C' },
    stdio: ['pipe', 'ignore', 'ignore'],
    // Out of reach of a signal that is sent to our whole group.
    detached: !isWindows,
    windowsHide: true,
  });
  // A failure to start also closes the child, which is what its users listen for.
  child.on('error', () => undefined).stdin.on('error', () => undefined);
  return child;
}

function sweep(reaper: Reaper, input: string): Promise<void> {
  return new Promise((resolve) => {
    const child = startScript(reaper);
    if (!child) return resolve();
    const timer = setTimeout(() => child.kill('SIGKILL'), LONGEST_SWEEP_MS);
    child.once('close', () => resolve(clearTimeout(timer))).stdin.end(input);
  });
}

function watch(reaper: Reaper): void {
  if (watchdog) return;
  watchdog = startScript(reaper);
  if (!watchdog) return;
  watchdog.once('close', () => (watchdog = undefined)).unref();
  (watchdog.stdin as Socket).unref().write(`${VARIABLE}=\n`);
  tellWatchdog();
}

function tellWatchdog(): void {
  watchdog?.stdin.write(`${[...groups].join(' ')}\n`);
}

/** The number of an empty group can be given out again, to a stranger. */
function forgetOnceEmpty(group: number): void {
  if (sendSignal(-group, 0)) return void setTimeout(forgetOnceEmpty, RECHECK_MS, group).unref();
  groups.delete(group);
  tellWatchdog();
}

/** A negative id stands for a group. Returns whether anyone was there to get the signal. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
