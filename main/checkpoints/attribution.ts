// No system tells who wrote a file, so what changed during a command is judged by circumstance.
import picomatch from 'picomatch';
import type { FileChange } from './records';

export interface Circumstances {
  command: string;
  cwd: string;
  durationMs: number;
  /** Another agent ran a command in this folder at the same time. */
  shared: boolean;
  /** Files that other agents wrote meanwhile. */
  writtenByOthers: ReadonlySet<string>;
}

const BRIEF_MS = 1000;
const MOST_GLOBS = 50;
const LONGEST_WORD = 300;

/**
 * A file that the command names is the command's doing. So is one that it does not name, if the
 * command was brief, ran alone, and is not the kind that names what it changes.
 */
export function markDoubtful(changes: FileChange[], circumstances: Circumstances): FileChange[] {
  const { command, cwd, durationMs, shared, writtenByOthers } = circumstances;
  const isNamed = namedBy(command.replaceAll(`${cwd}/`, ''));
  const named = new Set(changes.filter(({ path }) => isNamed(path)));
  const trustsUnnamed = durationMs < BRIEF_MS && !shared && named.size === 0;
  return changes.map((change) => {
    const certain = !writtenByOthers.has(change.path) && (trustsUnnamed || named.has(change));
    return certain ? change : { ...change, doubtful: true };
  });
}

function namedBy(command: string): (path: string) => boolean {
  const words = (command.match(/"[^"]*"|'[^']*'|(?:\\ |[^\s;|&<>()='"`])+/g) ?? [])
    .filter((word) => word.length <= LONGEST_WORD)
    .map((word) => word.replace(/^["']|["']$|\\(?= )/g, '').replace(/^\.\//, ''))
    .flatMap((word) => [word, ...word.split(/[\s'"();<>]+/)]);
  const plain = new Set(words.map((word) => word.replace(/\/$/, '')));
  const globs = words
    .map((word) => word.replace(/\$\{?\w+\}?/g, '*'))
    // A bare star says nothing, and many stars are slow to match.
    .filter((word) => /[*?{]/.test(word) && /\w/.test(word) && word.split('*').length <= 5)
    .slice(0, MOST_GLOBS)
    .map((word) => picomatch(`**/${word}`, { dot: true, noextglob: true, nobracket: true }));
  return (path) => {
    const names = path.split('/');
    // A folder counts only if the command is one that acts on all that a folder holds.
    const folders = /\b(rm|mv|cp|mkdir|tar|unzip|clone)\b/.test(command)
      ? names.map((_name, index) => names.slice(0, index + 1).join('/'))
      : [];
    const ways = [path, names.at(-1) ?? '', ...folders];
    return ways.some((way) => plain.has(way)) || globs.some((matches) => matches(path));
  };
}
