import { gistOf, keywordsOf } from '../../core/text/gist';
import { CoppiceError, msg } from '../../core/text/phrase';

const LONGEST_NAME = 80;
const PART = /^[\p{L}\p{N}_][\p{L}\p{N}\p{M}._-]*$/u;
// Not allowed in a branch, or not as a folder on Windows.
const UNUSABLE = /\.\.|\.$|\.lock$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const MOST_WORDS = 4;
const LONGEST_MADE_NAME = 28;

export function checkName(name: string): void {
  const valid =
    name.length <= LONGEST_NAME &&
    name.split('/').every((part) => PART.test(part) && !UNUSABLE.test(part));
  if (valid) return;
  const rule = msg`Use up to ${LONGEST_NAME} letters, digits, dots and dashes, with single slashes between words.`;
  throw CoppiceError.usage`${JSON.stringify(name.slice(0, 100))} cannot name a worktree. ${rule}`;
}

/** Flat, so that no worktree lies inside another. No name holds a plus. */
export function folderNameOf(name: string): string {
  return name.replaceAll('/', '+');
}

export function branchOf(name: string): string {
  return `coppice/${name}`;
}

export function nameFrom(task: string): string {
  // A file's ending and a host's domain say nothing about the work.
  const gist = gistOf(task).replace(/\be\.g\.|(?<=\w)\.[a-z]{1,4}\b/g, '');
  const [first = '', ...rest] = keywordsOf(gist).slice(0, MOST_WORDS);
  let name = first;
  for (const word of rest) {
    if (name.length + word.length >= LONGEST_MADE_NAME) break;
    name += `-${word}`;
  }
  return name && !UNUSABLE.test(name) ? name : 'agent';
}

/** The end of a label, such as a model's name, as it can stand in a name. */
export function asNamePart(label: string): string {
  const words = label.toLowerCase().match(/[\p{L}\p{N}]+(?:\.\d+)*/gu) ?? [];
  return words
    .join('-')
    .slice(-LONGEST_MADE_NAME)
    .toWellFormed()
    .replace(/^[^\p{L}\p{N}]+/u, '');
}
