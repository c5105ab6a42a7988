// Turns the read rules into what the sandbox hides.
import { execFile } from 'node:child_process';
import { stat } from 'node:fs/promises';
import { posix, relative, resolve } from 'node:path';
import { promisify } from 'node:util';
import { msg, PhrasedError } from '../../core/text/phrase';
import { isInside, slashed } from '../files/real-path';
import { escapeGlob, type AnchoredGlob } from '../permissions/globs';
import { unpackedPath } from '../processes/platform';
import { fewer } from './fewer';

const WILDCARD = /[*?[]/;
const CLOSED_FOLDER = /^rg: (.+?): .*\(os error \d+\)$/m;
const MOST_ALTERNATIVES = 1000;
/** Each takes a mount. Past this many, their folders are hidden whole. */
const MOST_HIDDEN_FILES = 1000;

const isPlain = ({ glob }: AnchoredGlob) => glob === '';
const spelt = ({ base, glob }: AnchoredGlob) => posix.join(base, glob);

/** A rule's `base` is a path, in which a star, a bracket or a brace stands for itself. */
export async function deniedReads(rules: AnchoredGlob[], cwd: string) {
  if (process.platform !== 'linux') {
    const denied = spelledOut(rules, cwd);
    const globs = denied.filter((each) => !isPlain(each)).map(spelt);
    return { paths: denied.filter(isPlain).map(spelt), globs };
  }
  // Linux hides by mounting, so it needs paths. In the workspace they are those of files: a hidden
  // folder looks empty, and `git add -A` would commit the loss of its files.
  const { plain, found } = await search(spelledOut(rules, cwd), cwd);
  return { paths: [...plain, ...fewer(found, MOST_HIDDEN_FILES)], globs: [] };
}

/** A folder outside the workspace that a rule names as a whole is not looked into. */
export async function filesNamedBy(rules: AnchoredGlob[], cwd: string): Promise<string[]> {
  const { plain, found } = await search(spelledOut(rules, cwd), cwd);
  return [...plain, ...found];
}

function spelledOut(rules: AnchoredGlob[], cwd: string): AnchoredGlob[] {
  return rules.flatMap(({ base, glob }) =>
    expandBraces(glob).map((each) => narrowed({ base, glob: each }, cwd)),
  );
}

async function search(denied: AnchoredGlob[], cwd: string) {
  const searched = denied.filter(
    (each) => !isPlain(each) || (each.base !== cwd && isInside(cwd, each.base)),
  );
  const startOf = ({ base }: AnchoredGlob) => (isInside(cwd, base) ? cwd : base);
  const globsFrom = (start: string) => searched.filter((each) => startOf(each) === start);
  const starts = [...new Set(searched.map(startOf))];
  const found = await Promise.all(starts.map((start) => filesMatching(globsFrom(start), start)));
  const plain = denied.filter((each) => !searched.includes(each)).map(spelt);
  return { plain, found: found.flat() };
}

/** With as much in its base as has no wildcard. */
function narrowed({ base, glob }: AnchoredGlob, cwd: string): AnchoredGlob {
  // The whole disk cannot be searched before each command.
  if (base === '/' && glob.startsWith('**/')) base = slashed(cwd);
  const names = glob.replace(/(?:^|\/)\*\*$/, '').split('/');
  const firstWild = names.findIndex((name) => WILDCARD.test(name));
  const plain = names.splice(0, firstWild < 0 ? names.length : firstWild);
  return { base: posix.join(base, ...plain), glob: names.join('/') };
}

/** A folder that cannot be searched counts as a match. */
async function filesMatching(globs: AnchoredGlob[], start: string): Promise<string[]> {
  if (!(await stat(start).catch(() => undefined))?.isDirectory()) return [];
  const { rgPath } = await import('@vscode/ripgrep');
  const filters = globs
    .map(({ base, glob }) => posix.join('/', escapeGlob(relative(start, base)), glob))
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
