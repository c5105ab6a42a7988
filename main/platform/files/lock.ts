// Locks that the kernel holds for a process, so that no crash can leave one stuck.
import { createHash } from 'node:crypto';
import { constants, open } from 'node:fs/promises';
import { createServer } from 'node:net';
import { CoppiceError } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import { codeOf } from './entries';
import { realDestination } from './real-path';

export type Unlock = () => Promise<void>;

type LockMethod = { kind: 'socket'; address: string } | { kind: 'file'; path: string };

// From <fcntl.h> on macOS and the BSDs. Node does not export it.
const O_EXLOCK = 0x20;
const RETRY_MS = 15;
const UNHURRIED_RETRY_MS = 100;
const PATIENCE_MS = 5 * 60_000;

export function lockMethod(path: string, platform: NodeJS.Platform): LockMethod {
  const name = `coppice-${createHash('sha256').update(path).digest('hex').slice(0, 32)}`;
  // Node versions differ in whether they pad an abstract name, so it fills the whole address.
  if (platform === 'linux') return { kind: 'socket', address: `\0${name.padEnd(107, '-')}` };
  if (platform === 'win32') return { kind: 'socket', address: `\\\\.\\pipe\\${name}` };
  return { kind: 'file', path: `${path}.lock` };
}

/** Takes the lock that is named after `path`. Returns `undefined` if someone has it. */
export async function tryLock(path: string): Promise<Unlock | undefined> {
  const method = lockMethod(await realDestination(path), process.platform);
  try {
    return method.kind === 'socket' ? await listen(method.address) : await openLocked(method.path);
  } catch (error) {
    if (codeOf(error) === 'EADDRINUSE' || codeOf(error) === 'EAGAIN') return undefined;
    throw error;
  }
}

/** Runs `work` while no other caller, in any process, holds the lock. The folder must exist. */
export async function withLock<Result>(
  path: string,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  // Counted, so that the time for which the machine sleeps is not.
  for (let waited = 0; waited < PATIENCE_MS; waited += RETRY_MS) {
    signal?.throwIfAborted();
    const unlock = await tryLock(path);
    if (unlock) return work().finally(unlock);
    await pause(RETRY_MS, signal);
  }
  throw CoppiceError.locked`Another process is changing ${path}. Try again.`;
}

/** Waits as long as it takes, for a lock whose holder may be running a script for an hour. */
export async function waitForLock(path: string, signal: AbortSignal): Promise<Unlock> {
  for (; ; await pause(UNHURRIED_RETRY_MS, signal)) {
    signal.throwIfAborted();
    const unlock = await tryLock(path);
    if (unlock) return unlock;
  }
}

export async function isLocked(path: string): Promise<boolean> {
  const unlock = await tryLock(path);
  await unlock?.();
  return unlock === undefined;
}

function listen(address: string): Promise<Unlock> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy()).unref();
    const unlock = () => new Promise<void>((closed) => server.close(() => closed()));
    server.once('error', reject).listen(address, () => resolve(unlock));
  });
}

async function openLocked(path: string): Promise<Unlock> {
  const flags = constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK;
  const file = await open(path, flags, 0o600);
  return () => file.close();
}
