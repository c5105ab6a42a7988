import { CoppiceError, msg } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import { greetingLine, OWN_RELEASE } from '../../features/remote/protocol';
import { Home } from '../../platform/config/home';
import { isLocked } from '../../platform/files/lock';
import { logStartAndCrash, serveGuests } from '../host';
import { loginEnvironment } from '../login-environment';
import { findOrStart, unresponsive } from '../remote/find-or-start';
import { callOn, readRecord, recordFile } from '../remote/record';
import { Resident } from '../remote/resident';
import { withEngine } from './subcommands';
import { onInterrupt, printAnswer, printOutcome } from './terminal-output';

const STOP_PATIENCE_MS = 60_000;
const RETRY_MS = 50;
const NOT_RUNNING = msg`No Coppice takes connections here.`;

/** The token stays on this machine: logging in as this user is what gives access. */
export async function attach(): Promise<void> {
  const { socket, release } = await findOrStart(new Home(process.env));
  process.stdout.write(greetingLine({ ...release, installed: OWN_RELEASE.version }));
  process.stdout.on('error', () => socket.destroy());
  process.stdin.pipe(socket).pipe(process.stdout, { end: false });
  if (!socket.destroyed) await new Promise((resolve) => socket.on('close', resolve));
}

export async function run(): Promise<void> {
  const home = new Home(process.env);
  if (!(await Resident.claim(home)))
    throw CoppiceError.locked`Another Coppice takes connections here.`;
  // The PATH and the keys that the user's own commands have, which sshd does not pass on.
  const login = await loginEnvironment(process.env, process.platform);
  await withEngine(
    async (engine) => {
      logStartAndCrash(engine.log, 'a remote host');
      const interrupted = new Promise<void>((resolve) => onInterrupt(resolve));
      const resident = await Resident.start(engine, home);
      await serveGuests(engine, 'serve');
      await resident.stayUntil(interrupted);
    },
    { ...login, COPPICE_HOME: home.root },
  );
}

export async function status({ json }: { json?: boolean }): Promise<number> {
  const found = await reach(new Home(process.env), 'status');
  found?.socket.destroy();
  const facts = found && { pid: found.pid, ...found.release };
  if (json) printAnswer(JSON.stringify({ running: found !== undefined, ...facts }));
  else
    printOutcome(facts ? msg`Coppice ${facts.version} runs as process ${facts.pid}.` : NOT_RUNNING);
  return found ? 0 : 1;
}

export async function stop(): Promise<void> {
  const home = new Home(process.env);
  const found = await reach(home, 'stop');
  if (!found) return printOutcome(NOT_RUNNING);
  for (const end = Date.now() + STOP_PATIENCE_MS; Date.now() < end; await pause(RETRY_MS)) {
    const successor = (await readRecord(home))?.pid ?? found.pid;
    if (successor !== found.pid || !(await isLocked(recordFile(home))))
      return printOutcome(msg`Stopped.`);
  }
  throw CoppiceError.failed`Process ${found.pid} was told to stop, and has not yet.`;
}

async function reach(home: Home, wish: 'status' | 'stop') {
  const found = await callOn(home, wish);
  if (!found && (await readRecord(home)) && (await isLocked(recordFile(home))))
    throw await unresponsive(home);
  return found;
}
