import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { codeOf } from '../../core/errors';
import type { LongProcess, LongProcessOptions } from '../../core/long-process';
import type { Environment } from '../config/home';
import { findProgram } from './find-program';
import { withoutInheritedFiles } from './inherited-files';
import { newTree } from './trees';

const GRACE_MS = 500;
const isWindows = process.platform === 'win32';

export async function startLongProcess(
  program: string,
  args: string[],
  { cwd, variables, onOutput }: LongProcessOptions,
  inherited: Environment,
): Promise<LongProcess> {
  const environment = { ...inherited, ...variables };
  // Node would blame the program.
  if (!(await stat(cwd).catch(() => undefined))?.isDirectory())
    throw new Error(`The folder ${cwd} does not exist.`);
  const path =
    isWindows || program.includes('/') ? program : await findProgram(program, environment);
  const hint = /\s/.test(program) ? ' Its arguments must be given apart from it.' : '';
  if (!path) throw new Error(`The program "${program}" is not on the PATH.${hint}`);

  // Bash would hide that a program is missing.
  const isThere = await stat(resolve(cwd, path)).catch(() => undefined);
  const bash = isThere && (await findProgram('bash', inherited));

  // On Windows, `npx` and its like are scripts that Node does not start by itself.
  const { default: spawn } = await import('cross-spawn');
  const tree = newTree({ shell: isWindows ? undefined : '/bin/sh', environment });
  const env = { ...environment, ...tree.mark };
  const start = withoutInheritedFiles({ program: path, args }, bash, process.platform);
  const child = spawn(start.program, start.args, {
    cwd,
    env,
    detached: !isWindows,
    windowsHide: true,
  });
  if (child.pid !== undefined) tree.started(child.pid);
  for (const name of ['stdout', 'stderr'] as const)
    child[name]?.setEncoding('utf8').on('data', (text: string) => onOutput(text, name));
  child.stdin?.on('error', () => undefined);
  const closed = new Promise((resolve) => child.once('close', resolve));
  const exited = new Promise((resolve) => child.once('exit', resolve).on('error', resolve));
  await once(child, 'spawn').catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
    throw new Error(`The program "${program}" was not found.${hint}`, { cause: error });
  });

  const withinGrace = (work: Promise<unknown>) =>
    Promise.race([work, delay(GRACE_MS, undefined, { ref: false })]);
  let sweep: Promise<void> | undefined;
  const ended = exited.then(async () => {
    await (sweep ??= tree.end());
    tree.exited();
    // Its last words may still be in the pipes.
    await withinGrace(closed);
    for (const stream of child.stdio) stream?.destroy();
    return { exitCode: child.exitCode, signal: child.signalCode };
  });
  return {
    ended,
    write: (text) => void child.stdin?.write(text),
    async stop() {
      child.stdin?.end();
      await withinGrace(exited);
      await (sweep ??= tree.end());
      await ended;
    },
  };
}
