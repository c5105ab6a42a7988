import type { Environment } from '../config/home';
import { pause } from '../core/timing';

// A profile that waits for input must not keep the app from starting.
const PATIENCE_MS = 5000;

/** Started from the Dock, a launcher or sshd, Coppice lacks the PATH and keys of the user's shell. */
export async function loginEnvironment(own: Environment, platform: NodeJS.Platform) {
  const fromTerminal = own.TERM !== undefined;
  if (platform === 'win32' || fromTerminal) return { ...own };
  const { shellEnv } = await import('shell-env');
  const done = new AbortController();
  const reading = shellEnv(own.SHELL).catch(() => undefined);
  const login = await Promise.race([reading, pause(PATIENCE_MS, done.signal)]);
  done.abort();
  return { ...own, ...login };
}
