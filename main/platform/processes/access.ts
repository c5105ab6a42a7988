import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { ProcessAccess, ProcessOptions } from '../../core/tools';
import type { Environment } from '../config/home';
import { withCommandLine } from './command-line';
import { isProgram } from './find-program';
import { bashCandidates, missingBashMessage, unpackedPath } from './platform';
import { runProcess, type Confine } from './run';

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

const each = (names: string, value: string | undefined) =>
  Object.fromEntries(names.split(' ').map((name) => [name, value]));

/**
 * Nobody is there to page, edit or type a password. Having no terminal stops most prompts; these
 * stop the ones that would open a window or find the user's own terminal.
 */
export const UNATTENDED: Environment = {
  TERM: 'dumb',
  ...each('PAGER GIT_PAGER GH_PAGER MANPAGER SYSTEMD_PAGER PSQL_PAGER AWS_PAGER', 'cat'),
  // Git goes on with the message or the plan that it proposed.
  ...each('GIT_EDITOR GIT_SEQUENCE_EDITOR', 'true'),
  ...each('EDITOR VISUAL SUDO_EDITOR GH_EDITOR HGEDITOR SVN_EDITOR KUBE_EDITOR', 'false'),
  ...each('SSH_ASKPASS SUDO_ASKPASS GPG_TTY SSH_TTY', undefined),
  // Empty, not unset, so that git does not fall back on `core.askPass`.
  GIT_ASKPASS: '',
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
  PINENTRY_USER_DATA: 'USE_CURSES=1',
  GH_PROMPT_DISABLED: '1',
  DEBIAN_FRONTEND: 'noninteractive',
  PIP_NO_INPUT: '1',
  COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
};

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
