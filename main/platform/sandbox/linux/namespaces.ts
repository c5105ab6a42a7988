import { execFile, spawn, type ChildProcess } from 'node:child_process';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { msg, PhrasedError } from '../../../core/text/phrase';
import type { Invocation } from '../../processes/platform';
import type { Programs } from './programs';

// As process 1 it reaps orphans, and takes all the others with it when its input ends.
const HOLD = 'trap "" HUP INT TERM; echo ready >&2; read -r _';
const OPTIONS = { cwd: '/', env: { LC_ALL: 'C' } };
const KEPT_ERROR_CHARACTERS = 300;

/**
 * The network and the processes of one workspace, held open by one idle shell. Coppice is root in
 * them, which lets it mount. Each command is confined in a user and a mount namespace beneath.
 */
export class Namespaces {
  private constructor(
    readonly programs: Programs,
    private readonly holder: ChildProcess,
    private readonly pid: number,
    readonly ended: Promise<void>,
  ) {}

  static async open(programs: Programs): Promise<Namespaces> {
    const args = [
      ...['--unshare-user', '--uid', '0', '--gid', '0', '--unshare-net', '--unshare-ipc'],
      ...['--unshare-pid', '--as-pid-1', '--dev-bind', '/', '/', '--proc', '/proc'],
      ...['--info-fd', '1', '--die-with-parent', programs.bash, '--norc', '-c', HOLD],
    ];
    // Detached, so that Ctrl+C does not reach it.
    const holder = spawn(programs.bwrap, args, { ...OPTIONS, detached: true });
    holder.stdin.on('error', () => undefined);
    const ended = endOf(holder);
    const [info] = await Promise.all([text(holder.stdout), until(holder, /^ready$/m)]);
    const pid = (JSON.parse(info) as { 'child-pid': number })['child-pid'];
    const namespaces = new Namespaces(programs, holder, pid, ended);
    // What is mounted here later then also shows in the commands that already run.
    await namespaces.run(programs.mount, ['--make-rshared', '/']).catch(async (error: unknown) => {
      await namespaces.close();
      throw error;
    });
    return namespaces;
  }

  get isOpen(): boolean {
    return isRunning(this.holder);
  }

  /** The /proc that lists its processes, by the ids that they have inside. */
  get proc(): string {
    return `/proc/${this.pid}/root/proc`;
  }

  /** Unconfined, as root of the namespaces. `viewOf` is a process whose mounts it should have. */
  entering(program: string, args: string[], viewOf = 1): Invocation {
    const spaces = ['--user', '--net', '--ipc', '--pid', `--mount=${this.proc}/${viewOf}/ns/mnt`];
    return {
      program: this.programs.nsenter,
      args: [`--target=${this.pid}`, '--preserve-credentials', ...spaces, program, ...args],
    };
  }

  async run(program: string, args: string[], viewOf?: number): Promise<void> {
    const entering = this.entering(program, args, viewOf);
    await promisify(execFile)(entering.program, entering.args, OPTIONS);
  }

  /** Starts a socat between two of its addresses, and resolves once that listens. */
  async relay(from: string, to: string) {
    // It would cut a connection half a second after one side has stopped sending.
    const args = ['-d', '-d', '-t', '3600', `${from},fork,backlog=512`, to];
    const entering = this.entering(this.programs.socat, args);
    const child = spawn(entering.program, entering.args, {
      ...OPTIONS,
      stdio: ['ignore', 'ignore', 'pipe'],
      detached: true,
    });
    const ended = endOf(child);
    await until(child, /listening on/);
    return {
      ended,
      async stop() {
        if (isRunning(child) && child.pid) process.kill(-child.pid, 'SIGKILL');
        await ended;
      },
    };
  }

  close(): Promise<void> {
    this.holder.stdin?.end();
    return this.ended;
  }
}

const isRunning = (child: ChildProcess) => child.exitCode === null && child.signalCode === null;

function endOf(child: ChildProcess): Promise<void> {
  return new Promise((resolve) => child.once('exit', () => resolve()).on('error', () => resolve()));
}

/** Waits for a line on stderr. If the program ends first, what it said there is the error. */
function until(child: ChildProcess & { stderr: Readable }, line: RegExp): Promise<void> {
  return new Promise((resolve, reject) => {
    let said = '';
    child.stderr.setEncoding('utf8').on('data', (more: string) => {
      if (line.test(said + more)) resolve();
      said = (said + more).slice(-KEPT_ERROR_CHARACTERS);
    });
    child
      .on('error', reject)
      .once('close', () => reject(new PhrasedError(said.trim() || msg`no answer`)));
  });
}
