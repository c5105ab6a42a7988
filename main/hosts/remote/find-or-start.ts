import { spawn, type ChildProcess } from 'node:child_process';
import { open, readFile } from 'node:fs/promises';
import { CoppiceError, msg } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import type { Home } from '../../platform/config/home';
import { isLocked } from '../../platform/files/lock';
import { commandWords } from '../command-launcher';
import { ownCommand } from '../host';
import { callOn, readRecord, recordFile } from './record';

const PATIENCE_MS = 45_000;
const RETRY_MS = 50;
// A resident may have lost the lock to another process that was only looking at it.
const MOST_STARTS = 3;
const LOG_TAIL_CHARACTERS = 1000;

/** Any number may do this at once: of the residents that they start, one gets the lock. */
export async function findOrStart(home: Home) {
  const log = recordFile(home).replace(/json$/, 'log');
  let started: ChildProcess | undefined;
  let starts = 0;
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(RETRY_MS)) {
    const found = await callOn(home, 'attach');
    if (found) return found;
    const isStarting = started?.exitCode === null && started.signalCode === null;
    if (isStarting || (await isLocked(recordFile(home)))) continue;
    if (starts++ === MOST_STARTS) {
      const said = (await readFile(log, 'utf8')).slice(-LOG_TAIL_CHARACTERS);
      throw CoppiceError.failed`Coppice ended as soon as it was started.\n${said}`;
    }
    started = await startResident(home, log);
  }
  throw await unresponsive(home);
}

export async function unresponsive(home: Home): Promise<CoppiceError> {
  const pid = (await readRecord(home))?.pid;
  const remedy = pid ? msg`If that lasts, end process ${pid}.` : msg`Try again.`;
  return CoppiceError.failed`Coppice is running here, but does not answer. ${remedy}`;
}

/** In a session of its own and with none of our streams, it outlives the SSH connection. */
async function startResident(home: Home, log: string): Promise<ChildProcess> {
  await home.create();
  const output = await open(log, 'a', 0o600);
  const [program, ...args] = commandWords(ownCommand());
  const child = spawn(program, [...args, 'remote', 'run'], {
    cwd: home.root,
    // Without TERM, it reads the environment of the user's login shell.
    env: { ...process.env, COPPICE_HOME: home.root, TERM: undefined, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', 'ignore', output.fd],
    detached: true,
    windowsHide: true,
  });
  // A child that fails to start has an exit code, and counts as ended.
  child.on('error', () => undefined).unref();
  await output.close();
  return child;
}
