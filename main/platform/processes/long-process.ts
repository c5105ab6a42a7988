import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { PassThrough, pipeline } from 'node:stream';
import { ReadableStream } from 'node:stream/web';
import { setTimeout as delay } from 'node:timers/promises';
import type { LongProcess, LongProcessOptions } from '../../core/long-process';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { Environment } from '../config/home';
import { codeOf } from '../files/entries';
import { startConfined, type ActiveSandbox, type Launch, type Started } from './confined-process';
import { findProgram } from './find-program';
import { withoutInheritedFiles } from './inherited-files';
import { newTree } from './trees';

const GRACE_MS = 500;
const isWindows = process.platform === 'win32';
const withinGrace = (work: Promise<unknown>) =>
  Promise.race([work, delay(GRACE_MS, undefined, { ref: false })]);

export async function startLongProcess(
  program: string,
  args: string[],
  { cwd, variables, binary, onOutput }: LongProcessOptions,
  inherited: Environment,
  sandbox?: ActiveSandbox,
): Promise<LongProcess> {
  const environment = { ...inherited, ...variables };
  // Node would blame the program.
  if (!(await stat(cwd).catch(() => undefined))?.isDirectory())
    throw new PhrasedError(msg`The folder ${cwd} does not exist.`);
  const path =
    isWindows || program.includes('/') ? program : await findProgram(program, environment);
  const hint = /\s/.test(program) ? msg` Its arguments must be given apart from it.` : '';
  if (!path) throw new PhrasedError(msg`The program "${program}" is not on the PATH.${hint}`);
  const missing = new PhrasedError(msg`The program "${program}" was not found.${hint}`);
  // Bash would hide that a program is missing.
  if (!isWindows && !(await stat(resolve(cwd, path)).catch(() => undefined))) throw missing;

  const onStderr = (text: string) => onOutput?.(text, 'stderr');
  const launch = { program: path, args, cwd, environment, onStderr };
  const { input, output, ...started } = sandbox
    ? await startConfined(launch, sandbox)
    : await startDirectly(launch, inherited).catch((error: unknown) => {
        throw codeOf(error) === 'ENOENT' ? missing : error;
      });
  for (const stream of [input, output]) stream.on('error', () => undefined);
  // Node discards what a child that has exited left unread, unless it is being piped.
  const bytes = binary && pipeline(output, new PassThrough(), () => undefined);
  if (!bytes) output.setEncoding('utf8').on('data', (text: string) => onOutput?.(text, 'stdout'));
  const closed = new Promise((resolve) => output.once('close', resolve));
  const ended = started.exited.finally(async () => {
    input.destroy();
    if (bytes) return;
    // Its last words may still be in the pipe.
    await withinGrace(closed);
    output.destroy();
  });
  return {
    ended,
    stdin: new WritableStream({
      write: (chunk) => new Promise((taken) => input.write(chunk, () => taken())),
      close: () => void input.end(),
    }),
    stdout: ReadableStream.from(bytes || []) as LongProcess['stdout'],
    write: (text) => void input.write(text),
    async stop() {
      input.end();
      await withinGrace(started.exited);
      await started.end();
      await ended;
    },
  };
}

async function startDirectly(launch: Launch, inherited: Environment): Promise<Started> {
  const { cwd, environment, onStderr } = launch;
  // On Windows, `npx` and its like are scripts that Node does not start by itself.
  const { default: spawn } = await import('cross-spawn');
  const tree = newTree({ shell: isWindows ? undefined : '/bin/sh', environment });
  const env = { ...environment, ...tree.mark };
  const bash = await findProgram('bash', inherited);
  const { program, args } = withoutInheritedFiles(launch, bash, process.platform);
  const options = { cwd, env, detached: !isWindows, windowsHide: true };
  const child = spawn(program, args, options) as ChildProcessWithoutNullStreams;
  if (child.pid !== undefined) tree.started(child.pid);
  child.stderr.setEncoding('utf8').on('data', onStderr);
  const silent = new Promise((resolve) => child.stderr.once('close', resolve));
  const exit = new Promise((resolve) => child.once('exit', resolve).on('error', resolve));
  await once(child, 'spawn');

  let sweep: Promise<void> | undefined;
  const end = () => (sweep ??= tree.end());
  const exited = exit.then(async () => {
    await end();
    tree.exited();
    await withinGrace(silent);
    child.stderr.destroy();
    return { exitCode: child.exitCode, signal: child.signalCode };
  });
  return { input: child.stdin, output: child.stdout, exited, end };
}
