// On Windows, sandbox-runtime's own program runs a command under an account that is made for it.
import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { msg, PhrasedError } from '../../core/text/phrase';
import type { Environment } from '../config/home';
import { shellQuoted } from '../processes/command-line';
import { runProcess, type ShellCommand } from '../processes/run';
import type { MakeEnclosure } from './enclosure';
import type { Policy } from './policy';
import { runtimeFile } from './runtime-file';
import type { SandboxFolder } from './sandbox-folder';

/** The sandbox would work here after `setUpWindowsSandbox`. */
export class NeedsSetUp extends PhrasedError {}

// In the desktop app, `execPath` is the app.
const AS_NODE = { ELECTRON_RUN_AS_NODE: '1' };
const srtWin = () => ({ path: runtimeFile('vendor', 'srt-win', process.arch, 'srt-win.exe') });
const loadRuntime = () =>
  import('@anthropic-ai/sandbox-runtime/dist/sandbox/windows-sandbox-utils.js');

export async function windowsEnclosures(): Promise<MakeEnclosure> {
  const { checkWindowsDependenciesAsync, resolveSrtWin } = await loadRuntime();
  const { errors } = await checkWindowsDependenciesAsync({
    srtWin: resolveSrtWin(srtWin()),
    allowLoopback: true,
  });
  if (errors.length > 0)
    throw new NeedsSetUp(msg`On Windows it needs a one-time set-up, and it is untested there.`);
  return (folder, proxy) => ({
    async run(confinement) {
      const { command, policy } = confinement;
      const name = randomBytes(6).toString('hex');
      const script = join(folder.shown, `${name}.sh`);
      const settings = folder.privateFile(`${name}.json`);
      const port = await proxy.port();
      const variables = await confinement.variables(port);
      try {
        await writeFile(script, windowsScript(command, variables));
        await writeFile(settings, JSON.stringify(windowsSettings(policy, folder, port)));
        const line = `"${command.program}" "${script}"`;
        const args = [runtimeFile('dist', 'cli.js'), '--settings', settings, '-c', line];
        const environment = { ...command.environment, ...AS_NODE };
        return await runProcess({ program: process.execPath, args }, { ...command, environment });
      } finally {
        await Promise.all([script, settings].map((path) => rm(path, { force: true })));
      }
    },
    close: () => Promise.resolve(),
  });
}

/** Windows asks the user for an administrator's rights. */
export async function setUpWindowsSandbox(): Promise<void> {
  const { installWindowsSandboxAsync, resolveSrtWin } = await loadRuntime();
  await installWindowsSandboxAsync({ srtWin: resolveSrtWin(srtWin()), allowLoopback: true });
}

/** The account has an environment of its own, to which the user's variables are added. */
export function windowsScript(command: ShellCommand, variables: Environment): string {
  const lines = Object.entries({ ...command.environment, ...variables })
    .filter(([name, value]) => /^[a-z_]\w*$/i.test(name) && value !== undefined)
    .map(([name, value = '']) => {
      const assignment = `export ${name}=${shellQuoted(value)}`;
      return name in variables ? assignment : `[ -n "\${${name}+set}" ] || ${assignment}`;
    });
  return [
    ...lines,
    `cd ${shellQuoted(command.cwd)} || exit`,
    'exec 2>&1',
    `eval ${shellQuoted(command.line)}`,
    '',
  ].join('\n');
}

export function windowsSettings(
  policy: Policy,
  folder: SandboxFolder,
  proxyPort: number,
): SandboxRuntimeConfig {
  const literal = (path: string) => ({ path, literal: true as const });
  // The account is granted only what is named here, so it cannot see into other workspaces' folders.
  const hidden = policy.hidden.filter((path) => path !== folder.parent);
  return {
    windows: { srtWin: srtWin() },
    git: { safeDirectories: [policy.root] },
    network: {
      allowedDomains: [],
      deniedDomains: [],
      allowLocalBinding: true,
      httpProxyPort: proxyPort,
      socksProxyPort: proxyPort,
    },
    filesystem: {
      allowWrite: policy.writable.map(literal),
      denyWrite: policy.readOnly.map(literal),
      allowRead: policy.shown.map(literal),
      denyRead: [
        ...[...hidden, ...policy.standIns.map(({ path }) => path)].map(literal),
        ...policy.hiddenGlobs,
      ],
    },
  };
}
