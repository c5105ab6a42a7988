import { access, constants } from 'node:fs/promises';
import type { Environment } from '../config/home';
import type { ProcessAccess, ProcessOptions } from '../core/tools';
import { bashCandidates, missingBashMessage, unpackedPath, type Invocation } from './platform';
import { runProcess } from './run';
import type { Confine } from './sandbox';

/** Nobody is there to page, edit or type a password. */
const UNATTENDED = {
  TERM: 'dumb',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
};

export interface ProcessScope {
  cwd: string;
  environment: Environment;
  /** The setting `shell.path`. */
  shellPath: string | undefined;
  confine: Confine;
  signal: AbortSignal;
}

/** The process access that tools get. */
export function createProcessAccess(scope: ProcessScope): ProcessAccess {
  const run = (invocation: Invocation, options: ProcessOptions) =>
    runProcess(invocation, {
      ...options,
      cwd: scope.cwd,
      environment: { ...scope.environment, ...UNATTENDED },
      signal: options.signal ? AbortSignal.any([scope.signal, options.signal]) : scope.signal,
    });
  return {
    run: (program, args, options) => run({ program: unpackedPath(program), args }, options),
    async shell(command, options) {
      // One pipe for both streams keeps their lines in the order in which they were written.
      const bash = {
        program: await findBash(scope.environment),
        args: ['-c', `exec 2>&1; ${command}`],
      };
      const start = (invocation: Invocation) => run(invocation, options);
      return options.unsandboxed ? start(bash) : scope.confine(bash, start);
    },
  };
}

async function findBash(environment: Environment): Promise<string> {
  for (const path of bashCandidates(environment, process.platform)) {
    const found = await access(path, constants.X_OK).then(
      () => true,
      () => false,
    );
    if (found) return path;
  }
  throw new Error(missingBashMessage(process.platform));
}
