// Turns the read rules into what the sandbox hides.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { resolve } from 'node:path';
import { isInside } from '../files/real-path';
import { unpackedPath } from '../processes/platform';

export interface DeniedReads {
  paths: string[];
  globs: string[];
}

const MOST_ALTERNATIVES = 1000;
/** Each takes a mount. Past this many, their folders are hidden whole. */
const MOST_HIDDEN_FILES = 1000;

export async function deniedReads(rules: string[], cwd: string): Promise<DeniedReads> {
  let denied = rules
    .flatMap(expandBraces)
    // The whole disk cannot be searched before each command.
    .map((glob) => glob.replace(/^\/\*\*\//, () => `${cwd}/**/`).replace(/(?<=.)\/\*\*$/, ''));

  // On Linux a hidden folder looks empty, and `git add -A` would commit the loss of its files.
  const within = denied.filter((glob) => glob !== cwd && isInside(cwd, glob));
  const files = process.platform === 'linux' ? await filesMatching(within, cwd) : undefined;
  if (files) denied = denied.filter((glob) => !within.includes(glob));

  const isPlain = (glob: string) => !/[*?[]/.test(glob.replace(cwd, ''));
  return {
    paths: [...denied.filter(isPlain), ...(files ?? [])],
    globs: denied.filter((glob) => !isPlain(glob)),
  };
}

/** `undefined` if there are too many, or if the search could not look everywhere. */
async function filesMatching(globs: string[], cwd: string): Promise<string[] | undefined> {
  if (globs.length === 0) return [];
  const { rgPath } = await import('@vscode/ripgrep');
  const filters = globs
    .map((glob) => glob.slice(cwd.length))
    .flatMap((glob) => [`--iglob=${glob}`, `--iglob=${glob}/**`]);
  const args = ['--files', '--hidden', '--no-ignore', '--no-config', '--null', ...filters];
  try {
    const { stdout } = await promisify(execFile)(unpackedPath(rgPath), [...args, '--glob=!.git'], {
      cwd,
      env: {},
    });
    const files = stdout.split('\0').slice(0, -1);
    return files.length > MOST_HIDDEN_FILES ? undefined : files.map((file) => resolve(cwd, file));
  } catch (error) {
    // The status 1 says that there are none.
    return (error as { code?: unknown }).code === 1 ? [] : undefined;
  }
}

/** Rules know `{a,b}`, and sandbox-runtime does not. */
function expandBraces(glob: string): string[] {
  const globs = [glob];
  for (let index = 0; index < globs.length;) {
    const [, start, choices, end] =
      /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(globs[index] ?? '') ?? [];
    if (choices === undefined) index++;
    else globs.splice(index, 1, ...choices.split(',').map((choice) => `${start}${choice}${end}`));
    if (globs.length > MOST_ALTERNATIVES) {
      throw new Error(`The read rule for ${glob} has over ${MOST_ALTERNATIVES} alternatives.`);
    }
  }
  return globs;
}
