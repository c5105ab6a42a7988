import { readdirSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Checkpoints } from '../../main/checkpoints/checkpoints';
import { pruneIfDue } from '../../main/checkpoints/prune';
import { Home } from '../../main/config/home';
import { Git } from '../../main/git/git';
import { createWorld } from '../support/agent';

const { signal } = new AbortController();

async function checkpointsOf(files) {
  const world = await createWorld({ files });
  const { project, environment } = world;
  const checkpoints = new Checkpoints(new Git(project, environment), 'shop', {
    home: new Home(environment),
    environment,
    readRules: async () => () => false,
  });
  const around = async (change) => {
    const open = await checkpoints.open({ callId: 'a', command: '', signal });
    change();
    return open.finish();
  };
  return { world, store: checkpoints.store, around };
}

test('pruning drops what only old checkpoints need', async () => {
  const { store } = await checkpointsOf({});
  const old = await store.put(Buffer.from('old'));
  const [today] = readdirSync(join(store.folder, 'kept'));
  renameSync(join(store.folder, 'kept', today), join(store.folder, 'kept', '2020-01-01'));
  const recent = await store.put(Buffer.from('recent'));
  for (const id of [old, recent])
    utimesSync(join(store.folder, 'objects', id.slice(0, 2), id.slice(2)), 1, 1);
  await pruneIfDue(store, signal);
  expect(await store.present([old, recent])).toEqual(new Set([recent]));
});

test('a damaged index and a stale lock of the store are mended', async () => {
  const { world, store, around } = await checkpointsOf({ a: '1' });
  await around(() => undefined);
  for (const name of ['index', 'index.lock']) writeFileSync(join(store.gitFolder, name), 'debris');
  expect((await around(() => world.write('a', '2'))).changes).toMatchObject([{ path: 'a' }]);
});

test('many files, with odd names, are all kept', async () => {
  const names = [
    ...Array.from({ length: 300 }, (_, index) => `many/${index}`),
    '-dash',
    ':(top)x',
    'new\nline',
    'é 日本',
  ];
  const { world, store, around } = await checkpointsOf(
    Object.fromEntries(names.map((name) => [name, name])),
  );
  const { changes } = await around(() => names.forEach((name) => world.write(name, '')));
  expect(changes.map(({ path }) => path).sort()).toEqual(names.sort());
  expect(String(await store.get(changes.at(-1).before.blob))).toBe(changes.at(-1).path);
});
