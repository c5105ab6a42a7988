// A sandbox hands on only text. So a long process in it has named pipes for its stdin and stdout,
// and that text is its stderr.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { close, constants, open } from 'node:fs';
import { rm } from 'node:fs/promises';
import { Socket } from 'node:net';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { promisify } from 'node:util';
import type { LongProcess } from '../../core/long-process';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { Environment } from '../config/home';
import { createProcessAccess } from './access';
import { shellQuoted } from './command-line';
import type { Invocation } from './platform';
import type { Confine } from './run';

/** A sandbox that is on, and a folder that its commands share with the engine. */
export interface ActiveSandbox {
  folder: string;
  confining: (signal: AbortSignal) => Confine;
}

export interface Launch extends Invocation {
  cwd: string;
  environment: Environment;
  onStderr: (text: string) => void;
}

export interface Started {
  input: Writable;
  output: Readable;
  /** Once it has exited, and what it started has been ended. */
  exited: LongProcess['ended'];
  end(): unknown;
}

export async function startConfined(launch: Launch, sandbox: ActiveSandbox): Promise<Started> {
  if (process.platform === 'win32')
    throw new PhrasedError(msg`On Windows a long process cannot run in the sandbox.`);
  const mark = randomUUID();
  const [from, to] = [join(sandbox.folder, `${mark}.in`), join(sandbox.folder, `${mark}.out`)];
  const words = [launch.program, ...launch.args].map(shellQuoted).join(' ');
  const line = `{ printf ${mark} >&2; exec ${words}; } <${shellQuoted(from)} >${shellQuoted(to)}`;
  const stopper = new AbortController();
  const { signal } = stopper;
  const scope = { ...launch, shellPath: undefined, signal, confine: sandbox.confining(signal) };
  // Other commands can write in that folder: no link is followed, and `Socket` refuses a plain file.
  const flags = constants.O_NONBLOCK | constants.O_NOFOLLOW;
  const unowned: number[] = [];
  try {
    await promisify(execFile)('mkfifo', [from, to], { env: { PATH: '/usr/bin:/bin' } });
    unowned.push(await promisify(open)(from, flags | constants.O_RDWR));
    unowned.push(await promisify(open)(to, flags | constants.O_RDONLY));
    let said = '';
    let opened = () => {};
    const onOutput = (text: string) => {
      if (said.includes(mark)) return launch.onStderr(text);
      const [, rest] = (said += text).split(mark);
      if (rest !== undefined) opened();
      if (rest) launch.onStderr(rest);
    };
    const exited = createProcessAccess(scope).shell(line, { onOutput });
    // Until the program has opened its end, a reader finds the pipe at its end.
    await Promise.race([exited, new Promise<void>((resolve) => (opened = resolve))]);
    if (!said.includes(mark))
      throw new PhrasedError(msg`Cannot start ${launch.program}: ${said.trim()}`);
    return {
      input: new Socket({ fd: unowned.shift(), readable: false, writable: true }),
      output: new Socket({ fd: unowned.shift(), readable: true, writable: false }),
      exited: exited.then(({ exitCode, signal }) => ({ exitCode, signal })),
      end: () => stopper.abort(),
    };
  } catch (error) {
    stopper.abort();
    for (const descriptor of unowned) close(descriptor, () => undefined);
    throw error;
  } finally {
    await Promise.all([from, to].map((path) => rm(path, { force: true })));
  }
}
