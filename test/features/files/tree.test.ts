import { readdirSync, rmSync } from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { Agent, startAgent } from '../../support/agent';
import { eventsOf } from '../../support/guests';
import { stateOf } from '../../support/undo';
import { search } from './support';

async function latestOf(agent, name, params) {
  const events = await eventsOf(agent.client, name, { sessionId: agent.id, ...params });
  return () => events.at(-1);
}

test('folders and marks follow the disk, also in a subfolder and where git looks away', async () => {
  const files = {
    '.gitignore': 'dist/\n',
    'top.txt': '',
    'app/a.txt': 'a',
    'app/b.txt': 'b',
    'app/dist/x.js': '',
  };
  const { world, engine } = await startAgent({ files });
  const agent = await Agent.open(world, engine, { folder: world.path('app') });
  const [marks, dist] = [
    await latestOf(agent, 'files/marks'),
    await latestOf(agent, 'files/folder', { path: 'dist' }),
  ];
  world.write('top.txt', 'changed');
  world.write('app/a.txt', 'changed');
  world.write('app/new/c.txt', '');
  world.git('mv', 'app/b.txt', 'app/moved.txt');
  await expect
    .poll(() => Object.fromEntries(marks().marks))
    .toEqual({
      'a.txt': 'modified',
      'moved.txt': 'renamed',
      'new/': 'untracked',
      'dist/': 'ignored',
    });

  // As a build does it.
  rmSync(world.path('app/dist'), { recursive: true });
  world.write('app/dist/y.js', '');
  await expect.poll(() => dist().files).toEqual(['y.js']);
  world.write('app/dist/sub/z.js', '');
  await expect.poll(() => dist().folders).toEqual(['sub']);
});

test('making and renaming never take the place of anything', async () => {
  const agent = await startAgent({ files: { a: 'a', b: 'b', 'src/c': 'c' } });
  const { world } = agent;
  const before = stateOf(world);
  for (const [name, params, reason] of [
    ['files/create', { path: 'a', kind: 'file' }, 'already exists'],
    ['files/create', { path: 'a/b', kind: 'file' }, 'a part of its path is a file'],
    ['files/create', { path: '../out', kind: 'folder' }, 'outside'],
    ['files/rename', { path: 'a', to: 'b' }, 'already exists'],
    ['files/rename', { path: 'src', to: 'src/deep' }, 'into itself'],
    ['files/rename', { path: 'a', to: '.git/hooks/pre-commit' }, 'cannot be changed'],
    ['files/delete', { path: '.' }, 'cannot be changed'],
  ])
    await expect(agent.call(name, params)).rejects.toThrow(reason);
  expect(stateOf(world)).toEqual(before);

  await agent.call('files/rename', { path: 'a', to: 'A' });
  await agent.call('files/rename', { path: 'src', to: 'lib/src' });
  await agent.call('files/create', { path: 'new/d.txt', kind: 'file' });
  expect(readdirSync(world.project).sort()).toEqual(['.git', 'A', 'b', 'lib', 'new']);
  expect(await agent.call('files/find', { words: 'nwd' })).toEqual(['new/d.txt']);
  expect(await agent.call('files/find', { words: 'src/c' })).toEqual(['lib/src/c']);
});

test('what is deleted comes back whole, but not over what has taken its place', async () => {
  const agent = await startAgent({
    git: false,
    files: { 'src/deep/a': 'a', 'src/.netrc': 'password x' },
  });
  const { world } = agent;
  const before = stateOf(world);
  const { id } = await agent.call('files/delete', { path: 'src' });
  expect(world.has('src')).toBe(false);
  expect(await agent.call('files/deleted')).toMatchObject([{ id, path: 'src' }]);
  world.write('src', 'newer');
  await expect(agent.call('files/restore', { id })).rejects.toThrow('already exists');
  rmSync(world.path('src'));
  await agent.call('files/restore', { id });
  expect(stateOf(world)).toEqual(before);
  expect(await agent.call('files/deleted')).toEqual([]);
});

test('search finds text in any encoding, with its place, and heeds its switches', async () => {
  const agent = await startAgent({
    files: {
      '.gitignore': 'dist\n',
      'dist/a.js': 'total',
      'src/a.ts': 'é😀 subtotal\r\nTotal (a.b)\r\n',
      'src/a.test.ts': 'total',
      'old.txt': iconv.encode('これは日本語の文章です。合計を計算します。\n', 'Shift_JIS'),
      'many.log': 'line\n'.repeat(2500),
    },
  });
  const found = async (words, more) =>
    (await search(agent.client, agent.id, words, more)).files.flatMap(({ path, matches }) =>
      matches.map(
        ({ line, column, text, start, end }) =>
          `${path}:${line}:${column} ${text.slice(start, end)}`,
      ),
    );
  expect(await found('total')).toEqual([
    'src/a.test.ts:1:1 total',
    'src/a.ts:1:8 total',
    'src/a.ts:2:1 Total',
  ]);
  expect(await found('total', { wholeWords: true, within: 'src/, !*.{test,spec}.ts' })).toEqual([
    'src/a.ts:2:1 Total',
  ]);
  expect(await found('T.t', { isPattern: true, matchesCase: true })).toEqual(['src/a.ts:2:1 Tot']);
  expect(await found('(a.')).toEqual(['src/a.ts:2:7 (a.']);
  expect(await found('合計')).toEqual(['old.txt:1:13 合計']);
  expect((await search(agent.client, agent.id, '(', { isPattern: true })).problem).toMatch(
    /unclosed/,
  );
  const { files, isPartial } = await search(agent.client, agent.id, 'line');
  expect([files[0].matches.length, isPartial]).toEqual([2000, true]);
});
