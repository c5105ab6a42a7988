// Puts `coppice` on PATH: a small script that runs the command line on the app's own Node.
import { access, constants, mkdir, readFile, stat } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import type { InstalledCommand } from '../contract';
import { CoppiceError } from '../core/text/phrase';
import { Home, type Environment } from '../platform/config/home';
import { writeAtomically } from '../platform/files/atomic-write';
import { ignoreMissing, succeeds } from '../platform/files/entries';
import { shellQuoted } from '../platform/processes/command-line';

export interface Target {
  program: string;
  /** The package's `bin/coppice.js`. */
  entry: string;
  /** The file of an AppImage, which is mounted at another path at every start. */
  appImage?: string;
}

const MARK = 'Written by Coppice, which may replace it.';
const LARGEST_LAUNCHER_BYTES = 20_000;
const FIND_ENTRY = 'import(path.join(process.execPath, "../resources/app.asar/bin/coppice.js"))';

/** What runs the command line, given `ELECTRON_RUN_AS_NODE`. */
export function commandWords({ program, entry, appImage }: Target): [string, ...string[]] {
  // An AppImage puts --no-sandbox first, which Node refuses, unless it is given anywhere. Here it
  // takes the place of the script's name, and Chromium is not started.
  return appImage ? [appImage, '-e', FIND_ENTRY, '--', '--no-sandbox'] : [program, entry];
}

export function launcherFor(target: Target, platform: NodeJS.Platform): string {
  const { program, entry } = target;
  if (platform === 'win32') {
    const quoted = (path: string) => `"${path.replaceAll('%', '%%')}"`;
    // Otherwise cmd reads a path that is not ASCII in the console's own code page.
    const unicode = /^[ -~]*$/.test(program + entry) ? [] : ['chcp 65001 >nul'];
    const start = ['setlocal', 'set ELECTRON_RUN_AS_NODE=1', ...unicode];
    const lines = ['@echo off', `rem ${MARK}`, ...start, `${quoted(program)} ${quoted(entry)} %*`];
    return `${lines.join('\r\n')}\r\n`;
  }
  const words = commandWords(target);
  const line = words.map(shellQuoted).join(' ');
  return `#!/bin/sh\n# ${MARK}\nELECTRON_RUN_AS_NODE=1 exec ${line} "$@"\n`;
}

/** Needs no administrator, and replaces no `coppice` but one that it wrote. */
export async function installCommand(
  target: Target,
  environment: Environment,
  platform = process.platform,
): Promise<InstalledCommand> {
  const path = environment.PATH ?? environment.Path ?? '';
  const isOnPath = (folder: string) => path.split(delimiter).some((on) => resolve(on) === folder);
  const [own, ...shared] = folders(environment, platform);
  let folder = own;
  for (const other of isOnPath(own) ? [] : shared.filter(isOnPath)) {
    if (await succeeds(access(other, constants.W_OK))) folder = other;
  }
  const file = join(folder, platform === 'win32' ? 'coppice.cmd' : 'coppice');
  if (await isAnothers(file))
    throw CoppiceError.failed`${file} is there already. Remove it, and try again.`;
  await mkdir(folder, { recursive: true });
  await writeAtomically(file, launcherFor(target, platform), 0o755);
  return { file, missingFromPath: isOnPath(folder) ? null : folder };
}

/** The user's own first. */
function folders(environment: Environment, platform: NodeJS.Platform): [string, ...string[]] {
  const { userFolder } = new Home(environment);
  if (platform !== 'win32') {
    const ofHomebrew = platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : [];
    return [join(userFolder, '.local', 'bin'), ...ofHomebrew];
  }
  const local = environment.LOCALAPPDATA ?? join(userFolder, 'AppData', 'Local');
  return [join(local, 'Microsoft', 'WindowsApps')];
}

async function isAnothers(file: string): Promise<boolean> {
  const found = await stat(file).catch(ignoreMissing);
  if (!found) return false;
  if (!found.isFile() || found.size > LARGEST_LAUNCHER_BYTES) return true;
  return !(await readFile(file, 'utf8')).includes(MARK);
}
