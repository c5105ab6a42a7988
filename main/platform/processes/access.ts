import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { ProcessAccess, ProcessOptions } from '../../core/tools';
import type { Environment } from '../config/home';
import { withCommandLine } from './command-line';
import { isProgram } from './find-program';
import { bashCandidates, missingBashMessage, unpackedPath } from './platform';
import { runProcess } from './run';
import type { Confine } from './sandbox';
import { UNATTENDED } from './unattended';

export interface ProcessScope {
  cwd: string;
  environment: Environment;
  /** The setting `shell.path`. */
  shellPath: string | undefined;
  confine: Confine;
  signal: AbortSignal;
  /** What a process has started ends when it exits. */
  leavesNothing?: boolean;
}

/** The process access that tools get. */
export function createProcessAccess(scope: ProcessScope): ProcessAccess {
  const inScope = <Options extends ProcessOptions>(options: Options, variables?: Environment) => ({
    ...options,
    leavesNothing: scope.leavesNothing,
    cwd: scope.cwd,
    environment: { ...scope.environment, ...UNATTENDED, ...variables },
    signal: options.signal ? AbortSignal.any([scope.signal, options.signal]) : scope.signal,
  });
  return {
    run: (program, args, options) =>
      runProcess({ program: unpackedPath(program), args }, inScope(options)),
    async shell(line, options) {
      const program = await findBash(scope);
      return withCommandLine(line, process.platform, (args, variables) =>
        scope.confine({ ...inScope(options, variables), program, args, line, bash: program }),
      );
    },
  };
}

async function findBash({ environment, shellPath }: ProcessScope): Promise<string> {
  if (shellPath) {
    const path = shellPath.replace(/^~(?=[\\/])/, () => homedir());
    // A relative path would find a program that came with the project.
    if (isAbsolute(path) && (await isProgram(path))) return path;
    throw new PhrasedError(
      msg`The setting shell.path must be the full path of bash, but is ${shellPath}.`,
    );
  }
  for (const path of bashCandidates(environment, process.platform)) {
    if (await isProgram(path)) return path;
  }
  throw new PhrasedError(missingBashMessage(process.platform));
}
