// Finding Electron's binary. Importing the `electron` package would download it, with no time limit.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { messageOf, msg, PhrasedError } from '../../core/text/phrase';
import { loadConfiguration } from '../../platform/config/configuration';
import { Home, type Environment } from '../../platform/config/home';
import { ignoreMissing } from '../../platform/files/entries';
import { Network } from '../../platform/network/network';
import { printProgress } from './terminal-output';

const RELEASES = 'https://github.com/electron/electron/releases';
const PROBE_TIMEOUT_MS = 4000;
const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

export function hasDisplay(environment: Environment, platform: NodeJS.Platform): boolean {
  if (platform === 'darwin' || platform === 'win32') return !environment.SSH_CONNECTION;
  return Boolean(environment.DISPLAY || environment.WAYLAND_DISPLAY);
}

/** Downloads it if need be. Throws the reason if it cannot be had. */
export async function electronBinary(environment: Environment): Promise<string> {
  const folder = packageFolder();
  const installed = await installedBinary(folder, environment);
  if (installed) return installed;

  await checkReachable(environment.ELECTRON_MIRROR ?? RELEASES, environment);
  printProgress(msg`Downloading Electron, once…`);
  const installer = spawn(process.execPath, [join(folder, 'install.js')], {
    stdio: 'ignore',
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  await once(installer, 'exit');
  const downloaded = await installedBinary(folder, environment);
  if (!downloaded) throw new PhrasedError(msg`Electron could not be downloaded`);
  return downloaded;
}

function packageFolder(): string {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    throw new PhrasedError(msg`Electron is not installed`);
  }
}

async function installedBinary(folder: string, environment: Environment) {
  const name = await readFile(join(folder, 'path.txt'), 'utf8').catch(ignoreMissing);
  const path = join(
    environment.ELECTRON_OVERRIDE_DIST_PATH ?? join(folder, 'dist'),
    name ?? 'electron',
  );
  return (await stat(path).catch(ignoreMissing)) && path;
}

async function checkReachable(address: string, environment: Environment): Promise<void> {
  const network = new Network();
  const fetch = network.fetchFor(await loadConfiguration(new Home(environment), environment));
  try {
    await fetch(address, {
      method: 'HEAD',
      redirect: 'manual',
      signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
    });
  } catch (error) {
    const reason = messageOf(error).replace(/\.$/, '');
    throw new PhrasedError(msg`Electron cannot be downloaded (${reason})`, { cause: error });
  } finally {
    await network.close();
  }
}
