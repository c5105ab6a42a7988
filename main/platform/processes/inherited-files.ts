// On Linux a child inherits every descriptor that is not marked otherwise, and Node cannot mark one.
// Chromium leaves its sockets and databases unmarked, and node-pty the keyboard side of each
// terminal, through which a sandboxed command could type into the user's shell.
import type { Invocation } from './platform';

const CLOSE_AND_START = [
  'for _fd in /proc/self/fd/*',
  'do _fd=${_fd##*/}',
  'case $_fd in [012*]) ;; *) exec {_fd}>&- ;; esac',
  'done',
  'set +p',
  'exec "$0" "$@"',
].join('; ');

/** The same program in the same process, with only its three standard streams open. */
export function withoutInheritedFiles(
  invocation: Invocation,
  bash: string | undefined,
  platform: NodeJS.Platform,
): Invocation {
  if (platform !== 'linux' || bash === undefined) return invocation;
  // These two flags keep bash from running any of the user's files and functions first.
  const args = ['--norc', '-p', '-c', CLOSE_AND_START, invocation.program, ...invocation.args];
  return { program: bash, args };
}
