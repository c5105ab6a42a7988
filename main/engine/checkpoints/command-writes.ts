// What a command line says about the files that it changes.
import { homedir } from 'node:os';
import { posix, relative, resolve } from 'node:path';
import picomatch from 'picomatch';
import { foldersAbove, inBatches } from '../../platform/files/entries';
import { slashed } from '../../platform/files/real-path';
import { gitSubcommand, operandsOf } from '../../platform/permissions/shell/options';
import { shellParser } from '../../platform/permissions/shell/parser';
import { pathsOf } from '../../platform/permissions/shell/paths';
import { lookOf } from '../../platform/permissions/shell/read-only';
import { readScript } from '../../platform/permissions/shell/reader';
import type { ShellCommand } from '../../platform/permissions/shell/script';
import { literal, programOf, type Word } from '../../platform/permissions/shell/words';
import type { Reported } from '../permissions/call-facts';

type Paths = (string | undefined)[];

interface Effect {
  /** Files that it writes. Naming a folder here says nothing of what the folder holds. */
  written?: Paths;
  /** Files and folders that it removes, with all that they hold. */
  removed?: Paths;
  /** Folders in which it removes what it finds. */
  swept?: Paths;
  /** Folders in which it sets the permissions of all that they hold. */
  permitted?: Paths;
  /** What it copies or moves, and where that may end up. */
  carried?: { from: string | undefined; to: string | undefined }[];
  /** It can change nothing else. */
  isKnown: boolean;
}

export interface CommandWrites {
  /** It runs a program that could write what the line does not name. */
  couldWriteAny: boolean;
  /** It names a file or folder that it changes. */
  namesAny: boolean;
  /** It is known to change no file. */
  isHarmless: boolean;
  runsGit: boolean;
  writes(path: string): boolean;
  removes(path: string): boolean;
  setsPermissions(path: string): boolean;
  /** Whether the line shows that it may change this file, or this folder with a slash at its end. */
  mayDestroy(path: string): boolean;
  /** Whether the file holds a branch, a tag or the stashes, and the line gives git that name. */
  namesRef(path: string): boolean;
  /** Where the file would have come from, if it is part of a copy or a move. */
  sourcesOf(path: string): string[];
}

const MOST_GLOBS = 100;
const MOST_STARS = 6;
const WRITERS = /^(rmdir|tee|touch|mkdir|chmod|truncate)$/;
const CARRIERS = /^(mv|cp|ln|install)$/;
const IDLERS = /^(sleep|wait|cd|pushd|popd|echo|printf|test|\[|true|false|:|exit|set|read|kill)$/;
const REWRITES_OPERANDS = /^--(in-place|write|fix)\b/;
/** To most other programs, `-i` names an input. */
const SHORT_REWRITE =
  /^(g?sed|perl|ruby|clang-format|yapf|autopep8|yq) -(i.*|pi.*)$|^(gofmt|gofumpt|goimports|shfmt|prettier) -w$/;

/** `command` is empty for a tool that is not a shell. Paths are relative to `cwd`. */
export async function writesOf(command: string, cwd: string): Promise<CommandWrites> {
  const script = command ? readScript(await shellParser(), command, homedir()) : undefined;
  const effects = script?.commands.map(effectOf) ?? [];
  const redirected =
    script?.redirects.flatMap(({ access, paths }) => (access === 'write' ? paths : [])) ?? [];
  const all = (kind: 'written' | 'removed' | 'swept' | 'permitted') =>
    effects.flatMap((each) => each[kind] ?? []);
  const [written, removed] = [[...redirected, ...all('written')], all('removed')];
  const carried = effects.flatMap((effect) => effect.carried ?? []);
  const named = [...written, ...removed, ...carried.map(({ to }) => to)];

  const inside = (path: string) => slashed(relative(cwd, resolve(cwd, path)));
  const matcherOf = (paths: Paths) =>
    matcher(paths.filter((path) => path !== undefined).map(inside));
  const covering = (paths: Paths) => {
    const matches = matcherOf(paths);
    return (path: string) => [...waysTo(path), path].some(matches);
  };
  const arrivals = carried.slice(0, MOST_GLOBS).flatMap(({ from, to }) => {
    if (from === undefined || to === undefined) return [];
    return [{ from: inside(from), isAt: matcherOf([to]), isGlob: isGlob(to) }];
  });
  const isTransparent =
    script?.doubts.size === 0 &&
    !named.includes(undefined) &&
    effects.every((each) => each.isKnown);
  const toldToGit = new Set<string | undefined>(
    script?.commands.flatMap(({ words }) =>
      programOf(words[0]) === 'git' ? words.map(({ text }) => text) : [],
    ),
  );
  const writes = matcherOf(named);
  const clears = covering([...removed, ...all('swept')]);
  const reached = [...named, ...all('swept')].filter((path) => path !== undefined).map(inside);
  return {
    couldWriteAny: !isTransparent,
    namesAny: reached.some((path) => !path.startsWith('..')),
    isHarmless: isTransparent && named.every((path) => path === '/dev/null'),
    runsGit: toldToGit.size > 0,
    writes,
    removes: covering(removed),
    setsPermissions: covering(all('permitted')),
    mayDestroy(given) {
      const path = inside(given);
      if (!given.endsWith('/')) return writes(path) || clears(path);
      return clears(path) || reached.some((each) => each.startsWith(`${path}/`));
    },
    namesRef: (path) =>
      toldToGit.has(/\.git\/(?:logs\/)?refs\/(?:heads\/|tags\/)?(.+)/.exec(path)?.[1]),
    sourcesOf: (path) =>
      arrivals.flatMap(({ from, isAt, isGlob }) =>
        waysTo(path)
          .filter(isAt)
          .map((folder) => {
            const source = isGlob ? posix.join(from, '..', posix.basename(folder)) : from;
            return posix.join(source || '.', path.slice(folder.length));
          }),
      ),
  };
}

/** All that an agent has named in a turn. It may have written more without a word. */
export async function writesOfTurn(
  { paths, commands }: Reported,
  cwd: string,
): Promise<CommandWrites> {
  const files = new Set(paths.map((path) => slashed(relative(cwd, resolve(cwd, path)))));
  const lines = await inBatches(commands, (command) => writesOf(command, cwd));
  const byAny =
    (ask: 'writes' | 'removes' | 'setsPermissions' | 'mayDestroy' | 'namesRef') => (path: string) =>
      lines.some((line) => line[ask](path));
  return {
    couldWriteAny: true,
    namesAny: files.size > 0 || lines.some((line) => line.namesAny),
    isHarmless: false,
    runsGit: lines.some((line) => line.runsGit),
    writes: (path) => files.has(path) || byAny('writes')(path),
    removes: byAny('removes'),
    setsPermissions: byAny('setsPermissions'),
    mayDestroy: (path) =>
      [...files].some((file) => (path.endsWith('/') ? file.startsWith(path) : file === path)) ||
      byAny('mayDestroy')(path),
    namesRef: byAny('namesRef'),
    sourcesOf: (path) => lines.flatMap((line) => line.sourcesOf(path)),
  };
}

/** The folders that hold it, as `cwd` sees them. */
function waysTo(path: string): string[] {
  return path.startsWith('../') ? foldersAbove(path) : ['', ...foldersAbove(path)];
}

function isGlob(name: string): boolean {
  return /[*?[{]/.test(name);
}

function matcher(names: string[]): (path: string) => boolean {
  const plain = new Set(names);
  const globs = names
    .filter((name) => isGlob(name) && name.split('*').length <= MOST_STARS)
    .slice(0, MOST_GLOBS)
    .map((glob) => picomatch(glob, { noextglob: true }));
  return (path) => plain.has(path) || globs.some((matches) => matches(path));
}

function effectOf({ words, folders }: ShellCommand): Effect {
  const [name, ...args] = words;
  const program = programOf(name) ?? '';
  const paths = (given: Word[]) => given.flatMap((word) => pathsOf(word, folders));
  const carrying = (operands: Word[], moves: boolean) => {
    const sources = paths(operands.slice(0, -1));
    const carried = paths(operands.slice(-1)).flatMap((to) =>
      sources.flatMap((from) => [
        { from, to },
        { from, to: to && from && `${to}/${posix.basename(from)}` },
      ]),
    );
    return { carried, removed: moves ? sources : [] };
  };

  const operands = operandsOf(args);
  if (IDLERS.test(program) || lookOf(words)?.harmless) return { isKnown: true };
  if (/^(rm|unlink)$/.test(program)) return { removed: paths(operands), isKnown: true };
  if (program === 'chmod' && args.some(({ text }) => /^(-[a-z]*R|--recursive)/.test(text)))
    return { written: paths(operands), permitted: paths(operands), isKnown: true };
  if (WRITERS.test(program)) return { written: paths(operands), isKnown: true };
  if (CARRIERS.test(program)) {
    const namesTarget = args.some(({ text }) => /^(-\w*t|--target)/.test(text));
    if (namesTarget || operands.length < 2) return { isKnown: false };
    return { ...carrying(operands, program === 'mv'), isKnown: true };
  }
  if (program === 'find' && args.some(({ text }) => text === '-delete'))
    return { swept: paths(args.slice(0, 1)), isKnown: false };
  if (program === 'git') {
    const [action, ...rest] = gitSubcommand(words);
    const named = operandsOf(rest);
    if (action?.text === 'rm') return { removed: paths(named), isKnown: false };
    if (action?.text === 'mv') return { ...carrying(named, true), isKnown: false };
    if (action?.text === 'clean')
      return { swept: paths(named.length > 0 ? named : [literal('.')]), isKnown: false };
    return { written: action?.text === 'restore' ? paths(named) : [], isKnown: false };
  }
  const rewrites = ({ text }: Word) =>
    REWRITES_OPERANDS.test(text) || SHORT_REWRITE.test(`${program} ${text}`);
  if (args.some(rewrites)) return { written: paths(operands), isKnown: program === 'sed' };
  const isOutput = (_word: Word, index: number) =>
    /^(-o|--output)$/.test(args[index - 1]?.text ?? '');
  return { written: paths(args.filter(isOutput)), isKnown: false };
}
