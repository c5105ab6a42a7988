import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { open, readlink, rm, writeFile, type FileHandle } from 'node:fs/promises';
import { msg, PhrasedError } from '../../../core/text/phrase';
import { pause } from '../../../core/timing';
import type { ProcessOutcome } from '../../../core/tools';
import { NO_NUL, shellQuoted, TOO_LONG } from '../../processes/command-line';
import { withoutInheritedFiles } from '../../processes/inherited-files';
import { openOutputPipe } from '../../processes/output-pipe';
import type { ShellCommand } from '../../processes/run';
import { allProcesses } from '../../processes/sockets';
import type { SandboxFolder } from '../sandbox-folder';
import type { Namespaces } from './namespaces';
import { Replies } from './replies';
import { systemCallFilter } from './system-calls';

// Runs each request, which comes after its length, and then answers with the mark and the status.
const SERVE = [
  'exec 2>/dev/null',
  'printf "\\0%s %d\\n" "$0" $$',
  'while read -r size && IFS= read -r -N "$size" request',
  // The pipe is opened anew, since a program may leave its own opening of it non-blocking.
  'do [ "$size" = 0 ] || (eval "$request") </dev/null >/proc/self/fd/1 2>&1',
  'printf "\\0%s %d\\n" "$0" $?',
  'done',
].join('; ');
const LONGEST_WORD_BYTES = 128 * 1024 - 1;
const GRACE_STEPS_MS = [20, 80, 100, 200];
const LEFTOVER_STEPS_MS = [5, 15, 30, 50];
const MOST_ROUNDS = 20;

/**
 * One set of mounts, with a confined shell in it that starts commands one at a time. Making it
 * costs several times what a short command does. No process can leave its mount namespace, so that
 * tells exactly which are a command's, also one that has detached itself.
 */
export class View {
  #isUsable = true;
  #closing: Promise<void> | undefined;

  private constructor(
    private readonly namespaces: Namespaces,
    private readonly child: ChildProcess,
    private readonly replies: Replies,
    /** The shell's, inside. */
    readonly pid: number,
    /** Held open, so that its number is not given to another. */
    private readonly space: { handle: FileHandle; name: string },
  ) {
    child.once('exit', () => (this.#isUsable = false));
  }

  /** Rejects with what bubblewrap said. */
  static async open(
    namespaces: Namespaces,
    mountArguments: string[],
    folder: SandboxFolder,
  ): Promise<View> {
    const mark = randomBytes(12).toString('hex');
    // In a file, since `pkill -f` with the project's name would find them on a command line.
    const [filter, options] = [folder.privateFile(`${mark}.filter`), folder.privateFile(mark)];
    const words = [
      ...['--unshare-user', '--uid', `${process.getuid?.()}`, '--gid', `${process.getgid?.()}`],
      ...['--cap-drop', 'ALL', '--seccomp', '3', ...mountArguments],
    ];
    try {
      await Promise.all([
        writeFile(filter, systemCallFilter(process.arch)),
        writeFile(options, `${words.join('\0')}\0`),
      ]);
      return await View.#start(namespaces, mark, [filter, options]);
    } finally {
      await Promise.all([filter, options].map((file) => rm(file, { force: true })));
    }
  }

  static async #start(namespaces: Namespaces, mark: string, files: string[]): Promise<View> {
    const { bash, bwrap } = namespaces.programs;
    const entering = namespaces.entering(bwrap, ['--args', '4', bash, '--norc', '-c', SERVE, mark]);
    const withFiles = ['-c', 'exec 3<"$0" 4<"$1"; shift; exec "$@"', ...files];
    const args = [...withFiles, entering.program, ...entering.args];
    const start = withoutInheritedFiles({ program: '/bin/sh', args }, bash, 'linux');
    const pipe = await openOutputPipe();
    if (!pipe) throw new PhrasedError(msg`No pipe could be made in the temporary folder.`);
    const child = spawn(start.program, start.args, {
      cwd: '/',
      env: { LC_ALL: 'C' },
      stdio: ['pipe', pipe.descriptor, pipe.descriptor],
      // In a session of its own, it has no terminal to prompt on.
      detached: true,
    });
    pipe.release();
    child.on('error', () => undefined).stdin?.on('error', () => undefined);
    const replies = new Replies(pipe.reader, mark);
    try {
      let said = '';
      const pid = await replies.next((text) => void (said += text));
      if (pid === undefined) throw new PhrasedError(said.trim() || msg`no answer`);
      const path = `${namespaces.proc}/${pid}/ns/mnt`;
      const space = { name: await readlink(path), handle: await open(path) };
      return new View(namespaces, child, replies, pid, space);
    } catch (error) {
      child.stdin?.end();
      replies.close();
      throw error;
    }
  }

  /** Whether another command may follow. */
  get isUsable(): boolean {
    return this.#isUsable && this.namespaces.isOpen;
  }

  /** What the command started ends with it. */
  async run(command: ShellCommand): Promise<ProcessOutcome> {
    const { signal, timeoutMs, onOutput } = command;
    signal?.throwIfAborted();
    const request = Buffer.from(requestFor(command));
    let ending: Promise<void> | undefined;
    let timedOut = false;
    const end = () => void (ending ??= this.#stop());
    const timer =
      timeoutMs === undefined ? undefined : setTimeout(() => ((timedOut = true), end()), timeoutMs);
    signal?.addEventListener('abort', end);
    // A command can kill the shell, and the pipe would stay open for as long as it runs.
    const onShellsEnd = () => void this.#kill();
    this.child.once('exit', onShellsEnd);
    try {
      const ask = (text: Buffer) => {
        this.child.stdin?.write(Buffer.concat([Buffer.from(`${text.length}\n`), text]));
        return this.replies.next((more) => onOutput(more, 'stdout'));
      };
      const status = await ask(request);
      clearTimeout(timer);
      if (!ending) {
        // A `tee` that it left may still be writing. An empty request marks the end of all that.
        await this.#awaitEnd(LEFTOVER_STEPS_MS);
        await this.#killAll(() => this.processes());
        if ((await ask(Buffer.of())) === undefined) this.#isUsable = false;
      }
      if (ending) return { exitCode: null, signal: 'SIGTERM', timedOut };
      if (status === undefined) return { exitCode: null, signal: 'SIGKILL', timedOut };
      return { exitCode: status, signal: null, timedOut };
    } catch (error) {
      this.#isUsable = false;
      throw error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      this.child.off('exit', onShellsEnd);
      await ending;
      if (!this.#isUsable) await this.close();
    }
  }

  /** The path by which Coppice sees what commands have at `path`. */
  pathTo(path: string): string {
    return `${this.namespaces.proc}/${this.pid}/root${path}`;
  }

  /** The ids, inside, of the command's processes. */
  async processes(): Promise<number[]> {
    return (await this.#members()).filter((pid) => pid !== this.pid);
  }

  async #members(): Promise<number[]> {
    const { proc } = this.namespaces;
    const pids = await allProcesses(proc);
    const spaces = await Promise.all(
      pids.map((pid) => readlink(`${proc}/${pid}/ns/mnt`).catch(() => '')),
    );
    return pids.filter((_, index) => spaces[index] === this.space.name);
  }

  close(): Promise<void> {
    const close = async () => {
      await this.#kill();
      this.replies.close();
      await this.space.handle.close();
    };
    return (this.#closing ??= close());
  }

  /** Gives the command a moment to end by itself. */
  async #stop(): Promise<void> {
    this.#isUsable = false;
    await this.#signal('TERM', await this.processes());
    await this.#awaitEnd(GRACE_STEPS_MS);
    await this.#kill();
  }

  async #awaitEnd(stepsMs: number[]): Promise<void> {
    for (const step of stepsMs) {
      if ((await this.processes()).length === 0) return;
      await pause(step);
    }
  }

  /** The shell too, which may still be reading a request. */
  async #kill(): Promise<void> {
    this.#isUsable = false;
    this.child.stdin?.end();
    await this.#killAll(() => this.#members());
  }

  async #killAll(find: () => Promise<number[]>): Promise<void> {
    // One may start another before it is ended.
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const left = await find();
      if (left.length === 0) return;
      await this.#signal('KILL', left);
    }
    await this.namespaces.close();
  }

  async #signal(name: string, pids: number[]): Promise<void> {
    const args = ['-c', `kill -s ${name} "$@"`, 'kill', ...pids.map(String)];
    // It fails if one has ended by itself.
    if (pids.length > 0) await this.namespaces.run('/bin/sh', args).catch(() => undefined);
  }
}

function requestFor({ program, args, cwd, environment, input }: ShellCommand): string {
  const variables = Object.entries(environment).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${value}`,
  );
  const words = [...variables, program, ...args];
  if (words.some((word) => Buffer.byteLength(word) > LONGEST_WORD_BYTES))
    throw new PhrasedError(TOO_LONG);
  // The shell would skip a NUL, and then wait for the byte that it lacks.
  if ([...words, input].some((word) => word?.includes('\0'))) throw new PhrasedError(NO_NUL);
  const start = `exec /usr/bin/env -i -- ${words.map(shellQuoted).join(' ')}`;
  return `cd ${shellQuoted(cwd)} && ${input === undefined ? start : `printf %s ${shellQuoted(input)} | ${start}`}`;
}
