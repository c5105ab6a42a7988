// Choosing the user's editor, and starting it without a shell.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename, delimiter, isAbsolute, resolve } from 'node:path';
import { CoppiceError, msg, wordsOf, type Words } from '../../core/text/phrase';
import type { Environment } from '../config/home';
import { resolvePath } from '../files/real-path';
import { findProgram } from './find-program';
import { UNMARKED } from './marks';
import type { Invocation } from './platform';

export interface Target {
  /** Absolute, so that it cannot be taken for an option. */
  path: string;
  /** Absent for a folder. */
  line?: number;
}

const family = (names: string, ...args: string[]) =>
  names.split(' ').map((name) => [name, args] as const);

/** Graphical editors in the order in which they are looked for, and how each is told a line. */
const EDITORS = new Map([
  ...family('code cursor windsurf codium code-insiders', '--goto', '{file}:{line}'),
  ...family('zed zeditor subl sublime_text', '{file}:{line}'),
  ...family('idea webstorm pycharm goland clion rustrover phpstorm', '--line', '{line}', '{file}'),
  ...family('rubymine rider kate mate', '--line', '{line}', '{file}'),
  ...family('bbedit gvim mvim gedit gnome-text-editor geany', '+{line}', '{file}'),
  ...family('notepad++', '-n{line}', '{file}'),
]);
/** These may have been built for the terminal, so they are used only where they are named. */
const EMACS = new Map(family('emacs emacsclient', '+{line}', '{file}'));
const FOR_THE_TERMINAL = /^(-nw|-t|--tty|--no-window-system)$/;
const MAC_FOLDERS = [
  'Visual Studio Code.app/Contents/Resources/app/bin',
  'Cursor.app/Contents/Resources/app/bin',
  'Sublime Text.app/Contents/SharedSupport/bin',
].map((folder) => `/Applications/${folder}`);
const FAILS_WITHIN_MS = 500;

/** `command` is the setting `editor.command`. */
export async function editorFor(
  { path, line }: Target,
  command: string | undefined,
  environment: Environment,
): Promise<Invocation> {
  const [program, ...given] = await chooseEditor(command, environment);
  const name = nameOf(program);
  const ending = (line && (EDITORS.get(name) ?? EMACS.get(name))) || ['{file}'];
  const namesFile = given.some((word) => word.includes('{file}'));
  const words = (namesFile ? given : [...given, ...ending]).map((word) =>
    line ? word : word.replace('{file}:{line}', '{file}'),
  );
  // In one pass, and after splitting: whatever the path holds, it stays one argument.
  const fill = (found: string) => (found === '{file}' ? path : String(line ?? 1));
  return { program, args: words.map((word) => word.replace(/\{(file|line)\}/g, fill)) };
}

/** The editor outlives Coppice. Rejects if it cannot start, or fails at once. */
export async function startEditor({ program, args }: Invocation, environment: Environment) {
  // Where it is set, an editor that is built on Electron starts as a bare Node.
  const env = { ...environment, ...UNMARKED, ELECTRON_RUN_AS_NODE: undefined };
  const failure = (why: Words) => CoppiceError.failed`The editor ${program} ${why}`;
  const signal = AbortSignal.timeout(FAILS_WITHIN_MS);
  try {
    const child = spawn(program, args, { env, detached: true, stdio: 'ignore' });
    child.unref();
    await once(child, 'exit', { signal });
    if (child.exitCode === 0) return;
    throw failure(msg`ended with status ${child.exitCode ?? child.signalCode}.`);
  } catch (error) {
    if (error instanceof CoppiceError) throw error;
    if (!signal.aborted) throw failure(msg`could not be started: ${wordsOf(error)}`);
  }
}

async function chooseEditor(
  command: string | undefined,
  environment: Environment,
): Promise<[string, ...string[]]> {
  const [wanted, ...rest] = argumentsOf(command);
  if (wanted !== undefined) {
    const program = await locate(wanted, environment);
    if (program) return [program, ...rest];
    throw CoppiceError.failed`editor.command names ${wanted}, which is not on PATH.`;
  }
  const isGraphical = ([name = '', ...flags]: string[]) =>
    EDITORS.has(nameOf(name)) ||
    (EMACS.has(nameOf(name)) && !flags.some((flag) => FOR_THE_TERMINAL.test(flag)));
  const named = [environment.VISUAL, environment.EDITOR].map(argumentsOf).filter(isGraphical);
  for (const [name = '', ...flags] of [...named, ...[...EDITORS.keys()].map((it) => [it])]) {
    const program = await locate(name, environment);
    if (program) return [program, ...flags];
  }
  throw CoppiceError.failed`No graphical editor was found. Name yours in the setting editor.command.`;
}

async function locate(name: string, environment: Environment): Promise<string | undefined> {
  const path = name.startsWith('~') ? resolvePath('.', name) : name;
  if (isAbsolute(path)) return path;
  const folders = (environment.PATH ?? environment.Path ?? '').split(delimiter).filter(isAbsolute);
  if (process.platform === 'darwin') folders.push(...MAC_FOLDERS);
  if (process.platform === 'win32') {
    // What is on PATH there is a batch file, which needs a shell. The program lies above it.
    const above = (folder: string) => resolve(folder.replace(/(resources\\app\\)?bin\\?$/i, ''));
    folders.push(...folders.map(above));
  }
  return findProgram(path.replace(/\.(exe|cmd)$/i, ''), { PATH: folders.join(delimiter) });
}

function nameOf(program: string): string {
  return basename(program)
    .toLowerCase()
    .replace(/(64)?\.(exe|cmd|sh)$/, '');
}

/** Quotes, and a backslash before a space, hold a word together. Nothing else is special. */
function argumentsOf(command = ''): string[] {
  return (command.match(/(?:"[^"]*"|'[^']*'|\\ |\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'|\\( )/g, '$1$2$3'),
  );
}
