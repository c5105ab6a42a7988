import { access, constants, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import type { Environment } from '../config/home';
import type { ProcessAccess, ProcessOptions } from '../core/tools';
import { withCommandLine } from './command-line';
import { bashCandidates, missingBashMessage, unpackedPath } from './platform';
import { runProcess } from './run';
import type { Confine, Launch } from './sandbox';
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
  const { cwd, leavesNothing } = scope;
  const environment = { ...scope.environment, ...UNATTENDED };
  const run = (launch: Launch, options: ProcessOptions, bash?: string) =>
    runProcess(launch, {
      ...options,
      bash,
      leavesNothing,
      cwd,
      environment: { ...environment, ...launch.variables },
      signal: options.signal ? AbortSignal.any([scope.signal, options.signal]) : scope.signal,
      onExit: launch.onExit,
      onOutput(text, stream) {
        launch.onOutput?.(text);
        return options.onOutput(text, stream);
      },
    });
  return {
    run: (program, args, options) => run({ program: unpackedPath(program), args }, options),
    async shell(line, options) {
      const program = await findBash(scope);
      const { unsandboxed, reach } = options;
      return withCommandLine(line, process.platform, (args, variables) =>
        scope.confine({ program, args, line, cwd, environment, unsandboxed, reach }, (launch) =>
          run({ ...launch, variables: { ...variables, ...launch.variables } }, options, program),
        ),
      );
    },
  };
}

async function findBash({ environment, shellPath }: ProcessScope): Promise<string> {
  if (shellPath) {
    const path = shellPath.replace(/^~(?=[\\/])/, () => homedir());
    // A relative path would find a program that came with the project.
    if (isAbsolute(path) && (await isProgram(path))) return path;
    throw new Error(`The setting shell.path must be the full path of bash, but is ${shellPath}.`);
  }
  for (const path of bashCandidates(environment, process.platform)) {
    if (await isProgram(path)) return path;
  }
  throw new Error(missingBashMessage(process.platform));
}

async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}
