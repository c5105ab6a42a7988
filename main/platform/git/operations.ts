// What git can be in the middle of in a checkout.
import { readdir } from 'node:fs/promises';
import { ignoreMissing } from '../../core/errors';

const MARKS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisection',
  MERGE_HEAD: 'merge',
} as const;

/** `gitFolder` holds the checkout's HEAD. */
export async function operationsIn(gitFolder: string) {
  const names = new Set(await readdir(gitFolder).catch(ignoreMissing));
  return Object.entries(MARKS).flatMap(([mark, operation]) => (names.has(mark) ? operation : []));
}
