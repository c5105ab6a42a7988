import { expect, test } from 'vitest';
import { isLanded } from '../../../main/features/landing';

const pushed = (state, ci) => ({ state: 'pushed', pullRequest: { state, ci } });

test.each([
  ['landed', { state: 'landed' }, { files: 0, commit: 'merged' }, true],
  ['landed, and not measured', { state: 'landed' }, null, true],
  ['landed, with new work', { state: 'landed' }, { files: 1, commit: 'new' }, false],
  ['landing again', { state: 'running', revertible: true }, { files: 0 }, false],
  ['landed once, then failed', { state: 'check_failed', revertible: true }, null, false],
  ['reverted', { state: 'reverted' }, { files: 1, commit: 'work' }, false],
  ['pushed', { state: 'pushed' }, { files: 1, commit: 'work' }, true],
  ['pushed, with new work', pushed('open', 'passing'), { files: 1, commit: 'new' }, false],
  ['in a red pull request', pushed('open', 'failing'), { files: 1, commit: 'work' }, false],
  ['merged though red', pushed('merged', 'failing'), { files: 1, commit: 'work' }, true],
  ['in a closed pull request', pushed('closed', 'passing'), null, false],
  ['never landed', undefined, { files: 0 }, false],
])('whether work has landed: %s', (_name, landing, progress, expected) => {
  expect(isLanded(landing && { ...landing, work: 'work' }, progress)).toBe(expected);
});
