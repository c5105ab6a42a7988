// The commands that only look, for plan mode and the read-only-shell preset.
import { isAbsolute } from '../globs';
import { hasOption, operandsOf } from './options';
import { literal, type Word } from './words';

export interface Look {
  /** The arguments that may be files or folders. */
  paths: Word[];
  /** What it prints: facts about files, the named files, or files that it finds by itself. */
  shows: 'names' | 'files' | 'anything';
  /** It goes into folders. */
  descends: boolean;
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

const FIND_ACTS = /^-(?:delete|exec|execdir|ok|okdir|fls|fprint.*|files0-from|L|follow)$/;
const SED_ADDRESS = String.raw`(?:\d+|\$|/(?:[^/\\\n]|\\.)*/)`;
const SED_PRINT = String.raw`${SED_ADDRESS}(?:,(?:${SED_ADDRESS}|\+\d+))? ?p`;
const SED_PRINTS = new RegExp(`^${SED_PRINT}(?:; ?${SED_PRINT})*$`);

const PROGRAMS = new Map<string, Program>([
  ...each('pwd true false : whoami id uname which type basename dirname echo tr seq sleep', {
    shows: 'names',
    paths: noPaths,
  }),
  ...each('ls stat df du wc realpath readlink', { shows: 'names' }),
  ...each('cat head tail nl tac cut paste comm cmp od', { shows: 'files' }),
  ...each('grep egrep fgrep', {
    shows: (args) => (hasOption(args, 'rRd', 'recursive', 'directories') ? 'anything' : 'files'),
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
        quiet?.text !== '-n' || !SED_PRINTS.test(script?.text ?? '') || any(/^-/)(files),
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
// With one of these, an operand is a commit or a pattern and not a name to create.
const FILTER = /^(?:-l|--list|--(?:(?:no-)?(?:contains|merged)|points-at)(?:=.*)?)$/;
const onlyFilters = (args: Word[]) =>
  any(FILTER)(args) && onlyLists(args.filter(({ text }) => /^-/.test(text) && !FILTER.test(text)));

const LOG_WITHOUT_CONTENT = `oneline graph all branches tags remotes decorate no-decorate stat
  shortstat numstat name-only name-status summary format pretty abbrev abbrev-commit date
  relative-date since until after before author committer grep max-count skip reverse merges
  no-merges first-parent follow topo-order date-order left-right diff-filter color no-color
  no-patch`;
const LOG_OPTION = new RegExp(
  String.raw`^(?:-n?\d*|-[is]|--|--(?:${LOG_WITHOUT_CONTENT.split(/\s+/).join('|')})(?:=[^]*)?)$`,
);

const GIT = new Map<string, Program>([
  ...each('ls-files ls-tree rev-parse rev-list merge-base describe shortlog', {
    shows: 'names',
    acts: gitActs,
  }),
  ...each('diff show grep', { shows: 'anything', acts: gitActs }),
  ...each('branch tag', { shows: 'names', acts: (args) => !onlyLists(args) && !onlyFilters(args) }),
  ...Object.entries<Program>({
    remote: { shows: 'names', acts: (args) => !onlyLists(args) },
    status: {
      shows: (args) => (hasOption(args, 'v', 'verbose') ? 'anything' : 'names'),
      acts: gitActs,
    },
    blame: { shows: 'files', acts: gitActs },
    log: {
      shows: (args) =>
        args.every(({ text }) => !text.startsWith('-') || LOG_OPTION.test(text))
          ? 'names'
          : 'anything',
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
  const { args, folder } = isGit ? afterGitOptions(words) : { args: words };
  const program = isGit ? GIT.get(args.shift()?.text ?? '') : PROGRAMS.get(name?.text ?? '');
  if (!program) return undefined;

  const named = (program.paths ?? operandsOf)(args);
  const paths = folder ? [folder, ...named.map((word) => beneath(folder, word))] : named;
  const onlyPrints = program.paths === noPaths && !program.acts;
  const harmless =
    onlyPrints || (!args.some((word) => mayHide(word, program)) && !program.acts?.(args));
  const shows = typeof program.shows === 'string' ? program.shows : program.shows(args);
  const isWide = shows === 'files' && paths.some(({ expands }) => expands);
  return { paths, shows: isWide ? 'anything' : shows, descends: shows === 'anything', harmless };
}

/** Passes over `--no-pager`, and one `-C` with a folder that can be told. */
function afterGitOptions(words: Word[]): { args: Word[]; folder?: Word } {
  const unpaged = (some: Word[]) => some.slice(some[0]?.text === '--no-pager' ? 1 : 0);
  const args = unpaged(words);
  const [option, folder, ...rest] = args;
  const moves = option?.text === '-C' && folder?.known && folder.text !== '' && !folder.expands;
  return moves ? { args: unpaged(rest), folder } : { args };
}

function beneath(folder: Word, word: Word): Word {
  if (!word.known || isAbsolute(word.text)) return word;
  return { ...literal(`${folder.text}/${word.text}`), expands: word.expands };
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
