// No system tells who wrote a file, so what changed during a command is judged by circumstance.
import { homedir } from 'node:os';
import { relative, resolve } from 'node:path';
import picomatch from 'picomatch';
import { operandsOf } from '../permissions/shell/options';
import { shellParser } from '../permissions/shell/parser';
import { lookOf } from '../permissions/shell/read-only';
import { readScript } from '../permissions/shell/reader';
import { pathsOf, type ShellCommand } from '../permissions/shell/script';
import { programOf } from '../permissions/shell/words';
import { slashed } from './coverage';
import type { FileChange } from './records';

export interface Circumstances {
  /** Empty for a tool that is not a shell. */
  command: string;
  cwd: string;
  durationMs: number;
  /** Another agent ran a command in this folder at the same time. */
  shared: boolean;
  /** Files that other agents wrote meanwhile. */
  writtenByOthers: ReadonlySet<string>;
}

const BRIEF_MS = 1000;
const MOST_GLOBS = 100;
const MOST_STARS = 6;
/** They change what they name, and nothing else. */
const WRITERS = /^(rm|rmdir|mv|cp|tee|touch|mkdir|ln|chmod|truncate|unlink|install)$/;
const IDLERS = /^(sleep|wait|cd|pushd|popd|echo|printf|test|\[|true|false|:|exit|set|read|kill)$/;
const REWRITES_OPERANDS = /^(-i.*|-p?i|-w|--(in-place|write|fix)\b.*)$/;

/**
 * A file that the command writes by name is its doing. So is any other, if the command runs a
 * program that could have written it, was brief, and ran alone.
 */
export async function markDoubtful(
  changes: FileChange[],
  circumstances: Circumstances,
): Promise<FileChange[]> {
  if (changes.length === 0) return changes;
  const { durationMs, shared, writtenByOthers } = circumstances;
  const { isNamed, couldWriteAny } = await writesOf(circumstances);
  const trustsUnnamed = couldWriteAny && durationMs < BRIEF_MS && !shared;
  return changes.map((change) => {
    const certain = !writtenByOthers.has(change.path) && (trustsUnnamed || isNamed(change.path));
    return certain ? change : { ...change, doubtful: true };
  });
}

async function writesOf({ command, cwd }: Circumstances) {
  const script = command ? readScript(await shellParser(), command, homedir()) : undefined;
  const effects = script?.commands.map(effectOf) ?? [];
  const redirected =
    script?.redirects.flatMap(({ access, paths }) => (access === 'write' ? paths : [])) ?? [];
  const written = [...redirected, ...effects.flatMap(({ paths }) => paths)];
  // The workspace itself, as in `prettier --write .`, names no file in particular.
  const names = written.flatMap(
    (path) => (path && slashed(relative(cwd, resolve(cwd, path)))) || [],
  );
  const plain = new Set(names);
  const globs = names
    .filter((name) => /[*?[{]/.test(name) && name.split('*').length <= MOST_STARS)
    .slice(0, MOST_GLOBS)
    .map((glob) => picomatch(glob, { noextglob: true }));
  const isNamed = (path: string) =>
    [...`${path}/`.matchAll(/\//g)]
      .map(({ index }) => path.slice(0, index))
      .some((start) => plain.has(start) || globs.some((matches) => matches(start)));
  const isTransparent =
    script?.doubts.size === 0 &&
    names.length === written.length &&
    effects.every(({ known }) => known);
  return { isNamed, couldWriteAny: !isTransparent };
}

/** The paths that one part changes by name, and whether that is all that it can change. */
function effectOf({ words, folders }: ShellCommand): {
  paths: (string | undefined)[];
  known: boolean;
} {
  const [name, ...args] = words;
  const program = programOf(name) ?? '';
  const operands = operandsOf(args);
  const rewrites =
    args.some(({ text }) => REWRITES_OPERANDS.test(text)) && !lookOf(words)?.harmless;
  const movesInGit = program === 'git' && /^(rm|mv|restore)$/.test(operands[0]?.text ?? '');
  if (WRITERS.test(program) || rewrites || movesInGit) {
    const targets = /^(cp|ln|install)$/.test(program) ? operands.slice(-1) : operands;
    return {
      paths: targets.flatMap((word) => pathsOf(word, folders)),
      known: WRITERS.test(program) || program === 'sed',
    };
  }
  return { paths: [], known: IDLERS.test(program) || lookOf(words)?.harmless === true };
}
