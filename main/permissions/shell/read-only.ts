// The commands that only look, for plan mode and the read-only-shell preset.
import { hasOption, operandsOf } from './options';
import type { Word } from './words';

export interface Look {
  /** The arguments that may be files or folders. */
  paths: Word[];
  /** What it prints: facts about files, the named files, or files that it finds by itself. */
  shows: 'names' | 'files' | 'anything';
  /** No option makes it write or run something. */
  harmless: boolean;
}

interface Program {
  shows: Look['shows'] | ((args: Word[]) => Look['shows']);
  /** Default: all operands. */
  paths?: (args: Word[]) => Word[];
  acts?: (args: Word[]) => boolean;
}

const options =
  (letters: string, ...long: string[]) =>
  (args: Word[]) =>
    hasOption(args, letters, ...long);
const any = (pattern: RegExp) => (args: Word[]) => args.some(({ text }) => pattern.test(text));
const each = (names: string, program: Program) =>
  names.split(' ').map((name) => [name, program] as const);
const noPaths = () => [];
const afterPattern = (args: Word[]) =>
  operandsOf(args).slice(hasOption(args, 'ef', 'regexp', 'file', 'files') ? 0 : 1);
const wideWith =
  (letters: string, ...long: string[]) =>
  (args: Word[]) =>
    hasOption(args, letters, ...long) ? 'anything' : 'files';
const FIND_ACTS = /^-(?:delete|exec|execdir|ok|okdir|fls|fprint.*|files0-from|L|follow)$/;

const PROGRAMS = new Map<string, Program>([
  ...each('pwd true false : whoami id uname which type basename dirname echo tr seq sleep', {
    shows: 'names',
    paths: noPaths,
  }),
  ...each('ls stat df du wc realpath readlink', { shows: 'names' }),
  ...each('cat head tail nl tac cut paste comm cmp od', { shows: 'files' }),
  ...each('grep egrep fgrep', {
    shows: wideWith('rRd', 'recursive', 'directories'),
    paths: afterPattern,
    acts: options('RS', 'dereference-recursive'),
  }),
  // Other operators evaluate their operands as arithmetic, which can run commands.
  ...each('test [ [[', { shows: 'names', acts: any(/^-(?![defLnrswxz]$)/) }),
  ...Object.entries<Program>({
    printf: { shows: 'names', paths: noPaths, acts: any(/^-v|%[^a-z]*n/) },
    set: {
      shows: 'names',
      paths: noPaths,
      acts: (args) => !args[0] || any(/^(?![-+][euxo]+$|pipefail$)/)(args),
    },
    date: { shows: 'names', paths: noPaths, acts: any(/^(?!\+|-u$|-I)/) },
    diff: { shows: 'anything' },
    file: { shows: 'names', acts: options('Cfm', 'compile', 'files-from', 'magic-file') },
    tree: { shows: 'names', acts: options('oRl', 'fromfile') },
    find: { shows: 'names', acts: any(FIND_ACTS) },
    sort: {
      shows: 'files',
      acts: options('oT', 'output', 'compress-program', 'temporary-directory'),
    },
    uniq: { shows: 'files', acts: (args) => operandsOf(args).length > 1 },
    sed: {
      shows: 'files',
      paths: (args) => args.slice(2),
      acts: ([quiet, script, ...files]) =>
        quiet?.text !== '-n' ||
        !/^\d+(?:,(?:\d+|\$))?p$/.test(script?.text ?? '') ||
        any(/^-/)(files),
    },
    rg: {
      shows: 'anything',
      paths: afterPattern,
      acts: options('zL', 'pre', 'hostname-bin', 'search-zip', 'follow'),
    },
  }),
]);

const gitActs = options('O', 'output', 'ext-diff', 'textconv', 'open-files-in-pager', 'help');
const LISTING = /^(?:-[arvl]+|--(?:all|remotes|verbose|list|show-current|no-color|sort=.*))$/;
const onlyLists = (args: Word[]) => args.every(({ text }) => LISTING.test(text));

const GIT = new Map<string, Program>([
  ...each('status ls-files ls-tree rev-parse rev-list merge-base describe shortlog', {
    shows: 'names',
    acts: gitActs,
  }),
  ...each('diff show grep', { shows: 'anything', acts: gitActs }),
  ...each('branch tag remote', { shows: 'names', acts: (args) => !onlyLists(args) }),
  ...Object.entries<Program>({
    blame: { shows: 'files', acts: gitActs },
    log: {
      shows: (args) =>
        any(/^-[puULc]|^--(?:patch|unified|cc|word-diff)/)(args) ? 'anything' : 'names',
      acts: gitActs,
    },
    stash: {
      shows: 'names',
      paths: noPaths,
      acts: (args) => args.map(({ text }) => text).join() !== 'list',
    },
  }),
]);

/** `undefined` for a program that is not known to only look. */
export function lookOf([name, ...words]: Word[]): Look | undefined {
  const isGit = name?.text === 'git';
  const args = isGit ? words.slice(words[0]?.text === '--no-pager' ? 1 : 0) : words;
  const program = isGit ? GIT.get(args.shift()?.text ?? '') : PROGRAMS.get(name?.text ?? '');
  if (!program) return undefined;

  const paths = (program.paths ?? operandsOf)(args);
  const onlyPrints = program.paths === noPaths && !program.acts;
  const harmless =
    onlyPrints || (!args.some((word) => mayHide(word, program)) && !program.acts?.(args));
  const shows = typeof program.shows === 'string' ? program.shows : program.shows(args);
  const isWide = shows === 'files' && paths.some(({ expands }) => expands);
  return { paths, shows: isWide ? 'anything' : shows, harmless };
}

/** Whether an argument may be an option or a path that the checks cannot see. */
function mayHide({ text, known, expands }: Word, program: Program): boolean {
  if (!known || text.startsWith('--files0')) return true;
  // A glob may match `..`, or a file whose name is an option.
  if (expands && /\{|(?:^|\/)\.[*?[]/.test(text)) return true;
  if (expands && program.acts && /^[-*?[]/.test(text)) return true;
  const isOptionWithPath = /^-(?!-(?:format|pretty|glob|include|exclude)=).*(?:\/|\.\.)/.test(text);
  return isOptionWithPath && program.paths !== noPaths;
}
