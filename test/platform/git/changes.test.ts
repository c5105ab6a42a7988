import { readFileSync, symlinkSync } from 'node:fs';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hunksOf, listChanges } from '../../../main/platform/git/changes';
import { uncommitted } from '../../../main/platform/git/comparison';
import { Git } from '../../../main/platform/git/git';
import { createWorld } from '../../support/agent';

const uncommittedIn = ({ project, environment }) => uncommitted(new Git(project, environment));

test('odd names, renames and links are listed, and the index is left alone', async () => {
  const world = await createWorld({
    files: { 'old.txt': 'one\ntwo\nthree\n', '[é] *.txt': 'a\n', 'same.txt': 'a\n' },
  });
  world.git('mv', 'old.txt', 'new\tname.txt');
  world.write('[é] *.txt', 'b\nc\n');
  world.write('same.txt', 'a\n');
  symlinkSync('../.gitconfig', world.path('link'));
  const index = readFileSync(world.path('.git/index'));
  const git = uncommittedIn(world);
  const { files } = await listChanges(git);
  expect(files).toMatchObject([
    { path: '[é] *.txt', status: 'modified', added: 2, removed: 1 },
    { path: 'link', status: 'untracked' },
    { path: 'new\tname.txt', status: 'renamed', renamedFrom: 'old.txt' },
  ]);
  expect((await hunksOf(git, files[1], async () => []))[0].lines).toEqual(['+../.gitconfig']);
  expect(readFileSync(world.path('.git/index'))).toEqual(index);
});

test('a repository without a commit shows its files as new', async () => {
  const world = await createWorld({ git: false, files: { 'a.txt': 'a\n' } });
  world.git('init', '-q');
  world.git('add', '.');
  expect((await listChanges(uncommittedIn(world))).files).toMatchObject([
    { status: 'added', added: 1 },
  ]);
});

test('the hunks turn the committed text into the present one', async () => {
  const line = fc.constantFrom('a', 'b', '', '-- x', '++ y', '@@ -1 +1 @@', '\\ z');
  const before = 'a\n-- x\nb\n\na\nb\na\nb\na\n++ y\n';
  const world = await createWorld({ files: { 'a.txt': before } });
  const git = uncommittedIn(world);
  const property = fc.asyncProperty(fc.array(line), async (lines) => {
    world.write('a.txt', lines.join('\n'));
    const hunks = await hunksOf(git, { path: 'a.txt', base: {} }, async () => []);
    expect(applyPatch(before, { hunks })).toBe(lines.join('\n'));
  });
  await fc.assert(property, { numRuns: 30 });
});
