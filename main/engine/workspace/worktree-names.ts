import { CoppiceError, msg } from '../../core/text/phrase';

const LONGEST_NAME = 80;
const PART = /^[\p{L}\p{N}_][\p{L}\p{N}\p{M}._-]*$/u;
// Not allowed in a branch, or not as a folder on Windows.
const UNUSABLE = /\.\.|\.$|\.lock$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const MOST_WORDS = 4;
const FILLERS = new Set(
  'a an the to of in on for and is it that this please can you we i'.split(' '),
);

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

export function nameFrom(prompt: string): string {
  const words =
    prompt
      .slice(0, 500)
      .toLowerCase()
      .match(/[\p{L}\p{N}]{1,15}/gu) ?? [];
  const name = words
    .filter((word) => !FILLERS.has(word))
    .slice(0, MOST_WORDS)
    .join('-');
  return name && !UNUSABLE.test(name) ? name : 'agent';
}
