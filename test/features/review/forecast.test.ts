import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Records } from '../../../main/engine/workspace/worktree-records';
import { MARKER_SIZE, parseConflicts } from '../../../main/features/review/conflict-markers';
import { TrialMerger } from '../../../main/features/review/trial-merge';
import { lines, put, startProject } from './repository';

const brief = ({ conflicts }) =>
  conflicts.map(({ sides, files }) => `${sides.map(({ name }) => name).join('+')}: ${files}`);

async function forecastOf(project) {
  const forecast = await project.call('conflicts/list');
  expect(forecast.problems).toEqual([]);
  return brief(forecast);
}

test('only real conflicts show, with their hunks, and no checkout is touched', async () => {
  const project = await startProject();
  const one = await project.worktree('one', { 'a.txt': lines({ 5: 'one\n=======' }) });
  await project.worktree('two', { 'a.txt': lines({ 5: 'two' }) });
  await project.worktree('far', { 'a.txt': lines({ 25: 'far' }) });
  expect(await forecastOf(project)).toEqual(['one+two: a.txt']);
  const hunk = {
    line: 5,
    before: ['line 2', 'line 3', 'line 4'],
    sides: [['one', '======='], ['two']],
    after: ['line 6', 'line 7', 'line 8'],
  };
  expect(await project.call('conflicts/hunks', { first: 'one', second: 'two' })).toEqual([
    { path: 'a.txt', kind: 'lines', hunks: [hunk] },
  ]);
  expect(project.world.git('-C', one, 'status', '--porcelain').trim()).toBe('M a.txt');
  expect(project.world.git('status', '--porcelain')).toBe('');
});

test.each([
  ['a deletion', { 'src/a.txt': null }, { 'src/a.txt': lines({ 1: 'x' }) }, 'src/a.txt deleted'],
  ['two new files', { 'é "n".txt': 'a\n' }, { 'é "n".txt': 'b\n' }, 'é "n".txt lines'],
  ['binary files', { 'i.png': '\0a' }, { 'i.png': '\0b' }, 'i.png binary'],
  ['a file and a folder', { docs: 'a\n' }, { 'docs/b.md': 'b\n' }, 'docs other'],
  [
    'a renamed file',
    { 'src/a.txt': null, 'b.txt': lines({ 3: 'x' }) },
    { 'src/a.txt': lines({ 3: 'y' }) },
    'b.txt lines',
  ],
  [
    'a renamed folder',
    { src: null, 'lib/a.txt': lines() },
    { 'src/new.txt': 'new\n' },
    'lib/new.txt moved',
  ],
])('the conflict of %s is found', async (_name, one, two, expected) => {
  const project = await startProject({ 'src/a.txt': lines() });
  await project.worktree('one', one);
  await project.worktree('two', two);
  const files = await project.call('conflicts/hunks', { first: 'one', second: 'two' });
  expect(files.map(({ path, kind }) => `${path} ${kind}`)).toEqual([expected]);
});

test('a conflict with the base is not blamed on a worktree that has the newer base', async () => {
  const project = await startProject();
  await project.worktree('old', { 'a.txt': lines({ 5: 'old' }) });
  project.advance({ 'a.txt': lines({ 5: 'base' }) });
  await project.worktree('new', { 'a.txt': lines({ 5: 'base', 25: 'new' }) });
  expect(await forecastOf(project)).toEqual([`old+${project.base}: a.txt`]);
});

test('work that was squashed into the base is no conflict, even once the base goes on', async () => {
  const project = await startProject();
  await project.worktree('landed', { 'a.txt': lines({ 5: 'landed' }) });
  await project.worktree('late', { 'a.txt': lines({ 5: 'late' }) });
  for (const text of ['landed', 'changed again']) {
    project.advance({ 'a.txt': lines({ 5: text }) });
    expect(await forecastOf(project)).toEqual([`late+${project.base}: a.txt`]);
  }
});

test('work for different bases never meets', async () => {
  const project = await startProject();
  project.world.git('branch', 'release');
  await project.worktree('one', { 'a.txt': lines({ 5: 'one' }) });
  await project.worktree('two', { 'a.txt': lines({ 5: 'two' }) }, { base: 'release' });
  expect(await forecastOf(project)).toEqual([]);
});

test('the attempts of a race conflict with others, but not with each other', async () => {
  const project = await startProject();
  const { home, projects } = project.engine.host.api;
  const records = Records.of(home, (await projects.identify(project.world.project)).id);
  for (const name of ['first', 'second', 'other']) {
    await project.worktree(name, { 'a.txt': lines({ 5: name }) });
    const race = name === 'other' ? undefined : 'one';
    await records.save({ ...(await records.find(name)), race });
  }
  expect(await forecastOf(project)).toEqual(['first+other: a.txt', 'second+other: a.txt']);
});

test('no merge driver runs, while git’s own union merge counts', async () => {
  const attributes = 'a.txt merge=mine\nlog.txt merge=union\n';
  const project = await startProject({
    '.gitattributes': attributes,
    'a.txt': lines(),
    'log.txt': '',
  });
  const mark = join(project.world.project, '..', 'driver-ran');
  project.world.git('config', 'merge.mine.driver', `touch '${mark}'`);
  for (const name of ['one', 'two'])
    await project.worktree(name, { 'a.txt': lines({ 5: name }), 'log.txt': `${name}\n` });
  expect(await forecastOf(project)).toEqual(['one+two: a.txt']);
  expect(existsSync(mark)).toBe(false);
  expect(readdirSync(project.world.project)).toHaveLength(4);
});

test('the forecast follows edits and the base, and merges only what has changed', async () => {
  const project = await startProject();
  const one = await project.worktree('one', { 'a.txt': lines({ 5: 'one' }) });
  const two = await project.worktree('two', { 'a.txt': lines({ 25: 'two' }) });
  await project.worktree('apart', { 'b.txt': 'b\n' });
  const merge = vi.spyOn(TrialMerger.prototype, 'merge');
  let shown;
  await project.client.subscribe('conflicts', { folder: project.world.project }, (event) => {
    shown = brief(event);
  });
  await expect.poll(() => shown).toEqual([]);
  // Each with the base, and the one pair that shares a file.
  expect(merge).toHaveBeenCalledTimes(4);
  put(two, { 'a.txt': lines({ 5: 'two' }) });
  await expect.poll(() => shown).toEqual(['one+two: a.txt']);
  expect(merge).toHaveBeenCalledTimes(6);
  merge.mockRestore();
  put(one, { 'a.txt': lines({ 15: 'one' }) });
  await expect.poll(() => shown).toEqual([]);
  project.advance({ 'a.txt': lines({ 15: 'base' }) });
  await expect.poll(() => shown).toEqual([`one+${project.base}: a.txt`]);
});

test('each side of a conflict is read back as it was written', () => {
  const some = fc.array(fc.constantFrom('', 'a', '=======', '<<<<<<< HEAD', '>>>>>>> x'));
  const marker = (sign) => sign.repeat(MARKER_SIZE);
  const ends = fc.constantFrom('\n', '\r\n');
  fc.assert(
    fc.property(fc.array(fc.tuple(some, some, some)), ends, (parts, end) => {
      const text = parts
        .flatMap(([shared, a, b]) => [shared, `${marker('<')} a`, a, marker('='), b, marker('>')])
        .flat()
        .map((line) => line + end)
        .join('');
      const hunks = parseConflicts(text);
      expect(hunks.map(({ sides }) => sides)).toEqual(parts.map(([, a, b]) => [a, b]));
      const first = parts.flatMap(([shared, a]) => [...shared, ...a]);
      for (const { line, sides } of hunks)
        expect(first.slice(line - 1, line - 1 + sides[0].length)).toEqual(sides[0]);
    }),
    { seed: 1 },
  );
});
