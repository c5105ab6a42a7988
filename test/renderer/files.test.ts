import './browser';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editsBetween, merged } from '../../renderer/files/edits';
import { Files } from '../../renderer/files/files.svelte';
import { pathIn } from '../../renderer/files/tabs.svelte';
import { openPage } from './page.svelte';

const LABELS = { mine: 'yours', theirs: 'on disk' };

test('the edits between two texts lead from one to the other, in whole characters', () => {
  const text = fc.array(fc.constantFrom('a', 'b', '\n', '😀', '😁')).map((all) => all.join(''));
  const check = (before, after) => {
    const edits = editsBetween(before, after);
    expect(edits.every(({ insert }) => insert.isWellFormed())).toBe(true);
    expect(
      edits.reduceRight(
        (all, { from, to, insert }) => all.slice(0, from) + insert + all.slice(to),
        before,
      ),
    ).toBe(after);
  };
  fc.assert(fc.property(text, text, check));
});

test.each([
  ['neighbouring lines', 'A\nb\nc', 'a\nB\nc', 'A\nB\nc', 0],
  ['alike changes', 'X\nb\nc', 'X\nb\nC', 'X\nb\nC', 0],
  ['one line', 'a\nb\nM', 'a\nb\nT', 'a\nb\n<<<<<<< yours\nM\n=======\nT\n>>>>>>> on disk\n', 1],
  [
    'one gap',
    'M\na\nb\nc',
    'T\na\nb\nc',
    '<<<<<<< yours\nM\n=======\nT\n>>>>>>> on disk\na\nb\nc',
    1,
  ],
  ['a removed line', 'a\nc', 'a\nT\nc', 'a\n<<<<<<< yours\n=======\nT\n>>>>>>> on disk\nc', 1],
])('a merge of %s', (_name, mine, theirs, text, clashes) => {
  expect(merged('a\nb\nc', mine, theirs, LABELS)).toEqual({ text, clashes });
});

test.each([
  ['/shop', './src/../a.ts', 'a.ts'],
  ['/shop', '/shop/src//a.ts', 'src/a.ts'],
  ['/shop', '/shopping/a.ts', '/shopping/a.ts'],
  ['/shop', 'back\\slash', 'back\\slash'],
  ['C:\\Shop', 'c:\\shop\\src\\a.ts', 'src/a.ts'],
  ['\\\\host\\shop', 'src\\a.ts', 'src/a.ts'],
])('in %s, %s is %s', (cwd, given, path) => {
  expect(pathIn(cwd, given)).toBe(path);
});

async function editing(content) {
  const page = await openPage({ git: false, files: { 'src/a.txt': content } });
  const files = new Files(page.app, { id: page.session.id, cwd: page.world.project });
  files.tabs.open({ path: 'src/a.txt' });
  const file = files.current;
  await file.refresh();
  const text = () => file.state.doc.toString();
  const type = (old, insert) => {
    const from = text().indexOf(old);
    file.apply([file.state.update({ changes: { from, to: from + old.length, insert } })]);
  };
  return { page, world: page.world, files, file, text, type };
}

test('a newer change is never overwritten, and a merge keeps both', async () => {
  const { page, world, file, text, type } = await editing('one\r\ntwo\nthree\r\n');
  page.effect(() => file.follow());
  world.write('src/a.txt', 'ONE\r\ntwo\nthree\r\n');
  await expect.poll(text).toBe('ONE\ntwo\nthree\n');

  type('three', 'mine');
  world.write('src/a.txt', 'zero\r\nONE\r\ntwo\nthree\r\n');
  expect([await file.save(), file.isOutdated]).toEqual([false, true]);
  expect(world.read('src/a.txt')).toBe('zero\r\nONE\r\ntwo\nthree\r\n');
  await file.merge();
  expect(await file.save()).toBe(true);
  expect(world.read('src/a.txt')).toBe('zero\r\nONE\r\ntwo\nmine\r\n');
});

test('text that is pasted over itself keeps its bytes, and what is typed during a save stays unsaved', async () => {
  const { world, file, text, type } = await editing('a\r\nb\nc\r\nd\n');
  type(text(), 'A\nb\nc\nD\n');
  const saving = file.save();
  await new Promise(setImmediate);
  type('b', 'later');
  await saving;
  expect([world.read('src/a.txt'), file.isUnsaved]).toEqual(['A\r\nb\nc\r\nD\n', true]);
  await file.save();
  expect(world.read('src/a.txt')).toBe('A\r\nlater\nc\r\nD\n');
});

test('unsaved text goes along with a rename, and outlasts its file and the connection', async () => {
  const { page, world, files, file, type } = await editing('\ufeffold\r\n');
  type('old', 'new');
  await files.rename('src', 'lib');
  await files.delete('lib');
  expect([files.tabs.paths, files.current]).toEqual([['lib/a.txt'], file]);
  page.cut();
  expect([await file.save(), file.saveProblem]).toEqual([false, 'Not connected to Coppice.']);
  page.connect();
  expect([await file.save(), file.isOutdated]).toEqual([false, true]);
  await file.recreate();
  expect(world.read('lib/a.txt')).toBe('\ufeffnew\r\n');
});
