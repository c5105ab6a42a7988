// Turns the read rules into what the sandbox hides.
import { execFile } from 'node:child_process';
import { stat } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { promisify } from 'node:util';
import { msg, PhrasedError } from '../../core/text/phrase';
import { isInside } from '../files/real-path';
import { unpackedPath } from '../processes/platform';
import { fewer } from './fewer';

const WILDCARD = /[*?[]/;
const CLOSED_FOLDER = /^rg: (.+?): .*\(os error \d+\)$/m;
const MOST_ALTERNATIVES = 1000;
/** Each takes a mount. Past this many, their folders are hidden whole. */
const MOST_HIDDEN_FILES = 1000;

export async function deniedReads(rules: string[], cwd: string) {
  const denied = rules
    .flatMap(expandBraces)
    // The whole disk cannot be searched before each command.
    .map((glob) => glob.replace(/^\/\*\*\//, () => `${cwd}/**/`).replace(/(?<=.)\/\*\*$/, ''));
  const isWithin = (glob: string) => glob !== cwd && isInside(cwd, glob);
  const isPlain = (glob: string) => !WILDCARD.test(glob.replace(cwd, ''));
  if (process.platform !== 'linux')
    return { paths: denied.filter(isPlain), globs: denied.filter((glob) => !isPlain(glob)) };

  // Linux hides by mounting, so it needs paths. In the workspace they are those of files: a hidden
  // folder looks empty, and `git add -A` would commit the loss of its files.
  const searched = denied.filter((glob) => isWithin(glob) || !isPlain(glob));
  const startOf = (glob: string) => (isWithin(glob) ? cwd : dirname(`${glob.split(WILDCARD)[0]}x`));
  const globsFrom = (start: string) => searched.filter((glob) => startOf(glob) === start);
  const starts = [...new Set(searched.map(startOf))];
  const found = await Promise.all(starts.map((start) => filesMatching(globsFrom(start), start)));
  const plain = denied.filter((glob) => !searched.includes(glob));
  return { paths: [...plain, ...fewer(found.flat(), MOST_HIDDEN_FILES)], globs: [] };
}

/** A folder that cannot be searched counts as a match. */
async function filesMatching(globs: string[], start: string): Promise<string[]> {
  if (!(await stat(start).catch(() => undefined))?.isDirectory()) return [];
  const { rgPath } = await import('@vscode/ripgrep');
  const filters = globs
    .map((glob) => `/${relative(start, glob)}`)
    .flatMap((glob) => [`--iglob=${glob}`, `--iglob=${glob}/**`]);
  const allFiles = ['--files', '--hidden', '--no-ignore', '--no-config', '--null'];
  const args = [...allFiles, ...filters, '--glob=!.git'];
  const { stdout, stderr } = await promisify(execFile)(unpackedPath(rgPath), args, {
    cwd: start,
    env: {},
    maxBuffer: 2 ** 28,
  }).catch((error: { code?: unknown; stdout: string; stderr: string }) => {
    // The status 1 says that there are none.
    if (error.code === 1 || CLOSED_FOLDER.test(error.stderr)) return error;
    throw new PhrasedError(
      msg`The files that read rules deny could not be listed. ${error.stderr}`,
    );
  });
  const closed = stderr.split('\n').flatMap((line) => CLOSED_FOLDER.exec(line)?.[1] ?? []);
  return [...stdout.split('\0').slice(0, -1), ...closed].map((path) => resolve(start, path));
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
      throw new PhrasedError(
        msg`The read rule for ${glob} has over ${MOST_ALTERNATIVES} alternatives.`,
      );
    }
  }
  return globs;
}
