import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { userInfo } from 'node:os';
import type { Environment } from '../platform/config/home';
import { parseVariables } from './user-environment';

// A profile that waits for input must not keep the app from starting.
const PATIENCE_MS = 5000;
/** Keeps Oh My Zsh from asking about an update, and from starting tmux. */
const UNATTENDED = {
  DISABLE_AUTO_UPDATE: 'true',
  ZSH_TMUX_AUTOSTARTED: 'true',
  ZSH_TMUX_AUTOSTART: 'false',
};
const OF_THAT_SHELL = [...Object.keys(UNATTENDED), 'SHLVL', 'PWD', 'OLDPWD', '_'];

/** Started from the Dock, a launcher or sshd, Coppice lacks the PATH and keys of the user's shell. */
export async function loginEnvironment(own: Environment, platform: NodeJS.Platform) {
  const fromTerminal = own.TERM !== undefined;
  if (platform === 'win32' || fromTerminal) return { ...own };
  const login = await askLoginShell(own).catch((): Environment => ({}));
  const kept = Object.entries(login).filter(([name]) => !OF_THAT_SHELL.includes(name));
  return { ...own, ...Object.fromEntries(kept) };
}

function askLoginShell(own: Environment): Promise<Environment> {
  // A profile may print anything before it, and a program that it starts may keep the output open.
  const mark = randomUUID();
  const script = `echo ${mark}; /usr/bin/env -0; echo ${mark}`;
  return new Promise((resolve, reject) => {
    const shell = spawn(own.SHELL || (userInfo().shell ?? '/bin/sh'), ['-ilc', script], {
      env: { ...own, ...UNATTENDED },
      stdio: ['ignore', 'pipe', 'ignore'],
      // An interactive shell would take over the terminal of whoever started the app.
      detached: true,
    });
    const timer = setTimeout(() => {
      shell.kill('SIGKILL');
      finish('');
    }, PATIENCE_MS);
    const finish = (entries: string) => {
      clearTimeout(timer);
      resolve(parseVariables(entries));
    };
    let output = '';
    shell.stdout.setEncoding('utf8').on('data', (text: string) => {
      const [, entries = '', rest] = (output += text).split(`${mark}\n`);
      if (rest !== undefined) finish(entries);
    });
    shell.on('error', reject).on('close', () => finish(''));
  });
}
