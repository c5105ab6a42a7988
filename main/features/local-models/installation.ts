// How Ollama is installed here, and so which commands install, start and configure it.
import { posix, win32 } from 'node:path';
import { shellQuoted } from '../../platform/processes/command-line';
import { ollamaAddress } from '../../providers/ollama-address';
import type { Machine } from './machine';

export interface Installation {
  platform: NodeJS.Platform;
  program: string | undefined;
  /** What starts the server. With `terminal`, the user does. */
  manager: 'systemd' | 'macos' | 'windows' | 'terminal';
}

type ServerVariables = Record<string, string>;

const DROP_IN_FOLDER = '/etc/systemd/system/ollama.service.d';
// A file of its own, read last, so that the user's override.conf stays as it is.
const DROP_IN = `${DROP_IN_FOLDER}/zz-coppice.conf`;
// The app only hides when it is asked to quit, and the server that it started may outlive it. The
// brackets keep the pattern from matching the shell that holds it.
const STOP_MAC_APP =
  `sh -c 'pkill -x Ollama; sleep 2; ` +
  `pkill -f "[O]llama.app/Contents/Resources/ollama serve"; sleep 1'`;

export const portOf = (address: string) => (URL.canParse(address) ? new URL(address).port : '');

/** A service or an app counts only if it would listen at `address`. */
export async function findInstallation(machine: Machine, address: string): Promise<Installation> {
  const { platform, environment, userFolder } = machine;
  const listensThere = (host?: string) => portOf(ollamaAddress(host)) === portOf(address);
  const onPath = await machine.find('ollama');

  if (platform === 'darwin' || platform === 'win32') {
    const places =
      platform === 'darwin'
        ? ['/', userFolder].map((root) =>
            posix.join(root, 'Applications/Ollama.app/Contents/Resources/ollama'),
          )
        : [win32.join(localData(machine), 'Programs', 'Ollama', 'ollama.exe')];
    const present = await Promise.all(places.map((place) => machine.has(place)));
    const app = places[present.indexOf(true)];
    if (app && listensThere(environment.OLLAMA_HOST)) {
      return { platform, program: app, manager: platform === 'darwin' ? 'macos' : 'windows' };
    }
    return { platform, program: onPath ?? app, manager: 'terminal' };
  }
  const query = ['show', 'ollama', '--property=LoadState,Environment'];
  const unit = (await machine.run('systemctl', query)) ?? '';
  const host = /OLLAMA_HOST=([^\s"]*)/.exec(unit)?.[1];
  const isService = unit.includes('LoadState=loaded') && listensThere(host);
  return { platform, program: onPath, manager: isService ? 'systemd' : 'terminal' };
}

export function localData({ environment, userFolder }: Machine): string {
  return environment.LOCALAPPDATA ?? win32.join(userFolder, 'AppData', 'Local');
}

/** Ollama's own, which also updates it. */
export function installCommand(platform: NodeJS.Platform): string {
  return platform === 'win32'
    ? 'irm https://ollama.com/install.ps1 | iex'
    : 'curl -fsSL https://ollama.com/install.sh | sh';
}

export function startCommand(installation: Installation): string {
  return {
    systemd: 'sudo systemctl start ollama',
    macos: 'open -a Ollama',
    windows: 'Start-Process "$env:LOCALAPPDATA\\Programs\\Ollama\\ollama app.exe"',
    terminal: `${programWord(installation)} serve`,
  }[installation.manager];
}

/** A server that runs in a terminal must have been stopped there first. */
export function restartSteps(installation: Installation): string[] {
  const start = startCommand(installation);
  return {
    systemd: ['sudo systemctl restart ollama'],
    macos: [STOP_MAC_APP, start],
    windows: ["Stop-Process -Name 'ollama app', 'ollama' -ErrorAction SilentlyContinue", start],
    terminal: [start],
  }[installation.manager];
}

/** Gives the server these variables, which are Coppice's own words, and restarts it. */
export function configureSteps(installation: Installation, variables: ServerVariables): string[] {
  const each = (line: (name: string, value: string) => string) =>
    Object.entries(variables).map(([name, value]) => line(name, value));
  const restart = restartSteps(installation);
  // What is started from this shell inherits its variables, not the saved ones.
  const inPowerShell = each((name, value) => `$env:${name} = '${value}'`);
  switch (installation.manager) {
    case 'systemd': {
      const lines = each((name, value) => `'Environment="${name}=${value}"'`).join(' ');
      return [
        `sudo mkdir -p ${DROP_IN_FOLDER}`,
        `printf '%s\\n' '[Service]' ${lines} | sudo tee ${DROP_IN}`,
        'sudo systemctl daemon-reload',
        ...restart,
      ];
    }
    case 'macos':
      return [...each((name, value) => `launchctl setenv ${name} ${value}`), ...restart];
    case 'windows':
      return [...each((name, value) => `setx ${name} ${value}`), ...inPowerShell, ...restart];
    case 'terminal':
      if (installation.platform === 'win32') return [...inPowerShell, ...restart];
      return [['env', ...each((name, value) => `${name}=${value}`), ...restart].join(' ')];
  }
}

export function oneLine(steps: string[], platform: NodeJS.Platform): string {
  return steps.join(platform === 'win32' ? '; ' : ' && ');
}

function programWord({ program = 'ollama', platform }: Installation): string {
  if (/^[\w/.-]+$/.test(program)) return program;
  return platform === 'win32' ? `& '${program.replaceAll("'", "''")}'` : shellQuoted(program);
}
