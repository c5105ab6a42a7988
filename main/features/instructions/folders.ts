import { dirname, relative, sep } from 'node:path';
import { isInside } from '../../platform/files/real-path';

const MOST_WORDS = 40;
const LONGEST_COMMAND = 4000;

/** From `root` down to `path`, both included. Empty if `path` is not beneath it. */
export function foldersDown(root: string, path: string): string[] {
  if (!isInside(root, path)) return [];
  return relative(root, path) === '' ? [root] : [...foldersDown(root, dirname(path)), path];
}

/** What a dependency's authors tell their own agents is not the user's word. */
export function isForeign(root: string, path: string): boolean {
  const names = relative(root, path).split(sep);
  return names.some((name) => /^(\.git|node_modules|site-packages)$/i.test(name));
}

/** The words of a command that look like paths. A wrong guess only leads to no file. */
export function pathsInCommand(command: string): string[] {
  const words = command.slice(0, LONGEST_COMMAND).match(/"[^"]*"|'[^']*'|[^\s;&|<>()="']+/g) ?? [];
  return words
    .filter((word, index) => word.includes('/') || words[index - 1] === 'cd')
    .map((word) => word.replace(/^["']|["']$/g, ''))
    .slice(0, MOST_WORDS);
}
