import { expect, test } from 'vitest';
import { isLanded } from '../../../main/features/landing';
import { handBackMessage } from '../../../main/features/landing/messages';
import { outcomeOfLanding } from '../../../main/features/landing/outcomes';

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

test.each([
  ['conflict', { changed: true, conflicts: ['a'] }, true],
  ['conflict', { changed: false, conflicts: ['a'] }, false],
  [
    'conflict',
    { changed: false, conflicts: [], obstacle: { problem: 'In the way:', files: ['a'] } },
    false,
  ],
  ['check_failed', { changed: true, conflicts: [] }, true],
  ['check_failed', { changed: false, conflicts: [] }, false],
])('a hand-back says that the base was merged only if it was (%#)', (state, merge, isMerged) => {
  const text = handBackMessage({ base: 'main', state, problem: 'It failed.' }, merge);
  expect(text.includes('has been merged')).toBe(isMerged);
});

test('a pull request is told of once while it is open, and once more when it ends', () => {
  const told = (state, ci) =>
    outcomeOfLanding({
      id: 'x',
      state: 'pushed',
      pushedTo: { remote: 'origin', branch: 'b' },
      pullRequest: { url: 'URL', state, ci },
    });
  const all = [told('open', 'pending'), told('open', 'passing'), told('merged', 'passing')];
  expect([...new Map(all.map(({ id, text }) => [id, String(text)])).values()]).toEqual([
    'The work has been pushed to origin/b. URL',
    'URL has been merged.',
  ]);
});
