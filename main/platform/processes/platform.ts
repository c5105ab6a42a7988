// How the three systems differ in shells and programs.
import { win32 } from 'node:path';
import { msg, type Words } from '../../core/text/phrase';
import type { Environment } from '../config/home';

export interface Invocation {
  program: string;
  args: string[];
}

const GIT_ON_PATH = /^"?([a-z]:.*git[^\\]*)\\(?:cmd|(?:usr\\|mingw64\\)?bin)\\?"?$/i;

/** Where to look for bash, best first. */
export function bashCandidates(environment: Environment, platform: NodeJS.Platform): string[] {
  const path = environment.PATH ?? environment.Path ?? '';
  if (platform !== 'win32') {
    // A relative entry would find a `bash` that came with the project.
    const folders = [...path.split(':').filter((folder) => folder.startsWith('/')), '/bin'];
    return folders.map((folder) => `${folder}/bash`);
  }
  // The bash.exe on PATH is usually WSL's launcher, which sees another file system.
  // A copy of the environment no longer ignores case, and Git Bash puts names in capitals.
  const under = (variable: string, ...route: string[]) => {
    const folder = environment[variable] ?? environment[variable.toUpperCase()];
    return folder && win32.join(folder, ...route);
  };
  const installs = [
    ...path.split(';').map((folder) => GIT_ON_PATH.exec(folder)?.[1]),
    under('ProgramFiles', 'Git'),
    under('ProgramFiles(x86)', 'Git'),
    under('LOCALAPPDATA', 'Programs', 'Git'),
    under('USERPROFILE', 'scoop', 'apps', 'git', 'current'),
  ];
  return installs.flatMap((folder) => (folder ? [win32.join(folder, 'bin', 'bash.exe')] : []));
}

export function missingBashMessage(platform: NodeJS.Platform): Words {
  return platform === 'win32'
    ? msg`Commands need Git Bash. Install Git for Windows from https://git-scm.com, or give its full path in the setting shell.path.`
    : msg`Commands need bash, which is not on PATH. Install it with your package manager, or give its full path in the setting shell.path.`;
}

/** The shell that a terminal tab starts. */
export function interactiveShell(environment: Environment, platform: NodeJS.Platform): Invocation {
  if (platform === 'win32') return { program: 'powershell.exe', args: ['-NoLogo'] };
  // Terminals on macOS start login shells, and people's profiles count on it.
  return { program: environment.SHELL || '/bin/sh', args: platform === 'darwin' ? ['-l'] : [] };
}

/** A packaged app cannot start a program that lies inside its archive. */
export function unpackedPath(path: string): string {
  return path.replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked');
}
