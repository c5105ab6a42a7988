// The engine's side of a supervisor: the process that runs a job which is to outlive Coppice.
import { spawn } from 'node:child_process';
import { parse } from 'node:path';
import { msg, PhrasedError, type Words } from '../../core/text/phrase';
import type { Environment } from '../../platform/config/home';
import { packagePath } from '../../platform/package-path';
import { decoded } from '../../platform/phrases';
import type { Job } from './records';

/** Sent over a channel, since any user can read the arguments of a process. */
export interface Charge {
  folder: string;
  job: Job;
  environment: Environment;
  shellPath: string | undefined;
  /** What to mask. */
  keys: [key: string, name: string][];
}

export interface Receipt {
  problem?: Words;
}

const ENTRY = packagePath('out/main/job-supervisor.cjs');
const START_PATIENCE_MS = 30_000;
// Not the rest: NODE_OPTIONS would change it, and the mark of a worktree would have it killed.
const NEEDED = /^(PATH|HOME|USERPROFILE|TMPDIR|TEMP|TMP|SYSTEMROOT|LD_LIBRARY_PATH)$/i;

/** Resolves once the job is on record. `exited` keeps no process alive. */
export async function startSupervisor(charge: Charge): Promise<{ exited: Promise<void> }> {
  const inherited = Object.entries(charge.environment).filter(([name]) => NEEDED.test(name));
  const child = spawn(process.execPath, [ENTRY], {
    cwd: parse(process.execPath).root,
    // In the desktop app, `execPath` is the app.
    env: { ...Object.fromEntries(inherited), ELECTRON_RUN_AS_NODE: '1' },
    // With one of our streams, it would keep whoever reads a headless run waiting.
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    detached: true,
    windowsHide: true,
  });
  const exited = new Promise<void>((resolve) => child.once('exit', () => resolve()));
  const timer = setTimeout(() => child.kill('SIGKILL'), START_PATIENCE_MS);
  const { problem } = await new Promise<Receipt>((resolve) => {
    child.once('message', (receipt: Receipt) => resolve(decoded(receipt)));
    child.on('error', (error) => resolve({ problem: error.message }));
    child.once('exit', (status, signal) =>
      resolve({ problem: msg`its supervisor ended with ${signal ?? `status ${status}`}.` }),
    );
    // If it cannot be told, it has ended, which is reported above.
    child.send(charge, () => undefined);
  });
  clearTimeout(timer);
  if (child.connected) child.disconnect();
  child.unref();
  if (problem !== undefined) throw new PhrasedError(msg`The job could not be started: ${problem}`);
  return { exited };
}
