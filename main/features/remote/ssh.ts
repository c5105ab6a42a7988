import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { msg } from '../../core/text/phrase';
import { pause } from '../../core/timing';
import type { Environment, Home } from '../../platform/config/home';
import { findProgram } from '../../platform/processes/find-program';
import { startAskpass, type Ask } from './askpass';
import { Channel } from './channel';
import { failureOf, incompatibility, LinkFailure } from './failures';
import { sshArguments, type Target } from './invocation';
import { readGreeting, type Greeting } from './protocol';
import { ownSshConfig } from './ssh-config';

export interface DialOptions {
  home: Home;
  environment: Environment;
  ask: Ask;
  /** Ends the attempt, or the connection that it has made. */
  signal: AbortSignal;
}

/** Not counting the time that the user takes to answer. */
const GREETING_PATIENCE_MS = 90_000;
const KEPT_CHARACTERS = 2000;
// A jump host's ssh may hold the streams open.
const LAST_WORDS_MS = 200;
const EXIT_PATIENCE_MS = 3000;

/** Runs the user's ssh, and resolves once a Coppice that this one can work with has greeted. */
export async function dial(target: Target, { home, environment, ask, signal }: DialOptions) {
  const program = await findProgram('ssh', environment);
  if (!program) throw new LinkFailure(msg`There is no "ssh" on PATH. Install the OpenSSH client.`);
  const args = sshArguments(target, ownSshConfig(environment));
  let questions = 0;
  let timer: NodeJS.Timeout | undefined;
  const counted: Ask = (question, answer) => {
    questions++;
    const takeDown = ask(question, answer);
    return () => {
      questions--;
      timer?.refresh();
      takeDown();
    };
  };
  const askpass = await startAskpass(home.remoteFolder, counted);
  try {
    signal.throwIfAborted();
    const ssh = startSsh(program, args, { ...environment, ...askpass?.environment }, signal);
    const { channel } = ssh;
    const greeting = await new Promise<Greeting>((resolve, reject) => {
      channel.onLine = (line) => {
        const said = readGreeting(line);
        if (said) resolve(said);
      };
      ssh.ended.then((status) => reject(failureOf(target, status, ssh.printed())), reject);
      timer = setTimeout(() => {
        if (questions > 0) return;
        const remedy = msg`See that the shell's start-up files there wait for no input.`;
        const facts = { passes: true, detail: ssh.printed() };
        reject(new LinkFailure(msg`${target.address} did not answer. ${remedy}`, facts));
        channel.close();
      }, GREETING_PATIENCE_MS);
    });
    const mismatch = incompatibility(target, greeting);
    if (!mismatch) return { channel, greeting };
    channel.close();
    throw mismatch;
  } finally {
    clearTimeout(timer);
    timer = undefined;
    askpass?.close();
  }
}

function startSsh(program: string, args: string[], env: Environment, signal: AbortSignal) {
  // In a session of its own ssh has no terminal, where it would ask and Ctrl+C would end it.
  const child = spawn(program, args, {
    env,
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  let printed = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    printed = (printed + text.replaceAll('\r', '')).slice(-KEPT_CHARACTERS);
  });
  const channel = new Channel(child.stdout, child.stdin);
  const kill = () => {
    channel.close();
    child.kill();
  };
  signal.addEventListener('abort', kill);
  const drained = new Promise((resolve) => child.once('close', resolve));
  const ended = once(child, 'exit')
    .then(async ([status]) => {
      await Promise.race([drained, pause(LAST_WORDS_MS)]);
      return status as number | null;
    })
    .finally(() => {
      signal.removeEventListener('abort', kill);
      child.stderr.destroy();
      channel.close();
    });
  // ssh's output ends just before it does, and a signal now would hide its status.
  void channel.closed.then(() => setTimeout(kill, EXIT_PATIENCE_MS).unref());
  return { channel, ended, printed: () => printed };
}
