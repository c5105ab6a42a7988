import { spawnSync } from 'node:child_process';
import { readdirSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Checkpoints } from '../../../main/engine/checkpoints/checkpoints';
import { withMissingFolders, writeChanges } from '../../../main/engine/checkpoints/disk';
import { pruneIfDue } from '../../../main/engine/checkpoints/prune';
import { planReversal } from '../../../main/engine/checkpoints/reversal';
import { Home } from '../../../main/platform/config/home';
import { Git } from '../../../main/platform/git/git';
import { createWorld } from '../../support/agent';
import { stateOf } from '../../support/undo';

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
  return { world, store: checkpoints.store, singleFiles: checkpoints.singleFiles, around };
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

test.skipIf(process.platform === 'win32')(
  'any few commands go back and forth exactly',
  async () => {
    const path = fc.constantFrom('a', 'b', 'a/a', 'a/b', 'b/a', 'a/a/a', 'data', 'data/a');
    const command = fc
      .tuple(path, path, fc.constantFrom('700', '755', '775', '1777'), fc.nat(7))
      .map(([one, other, mode, kind]) =>
        [
          `mkdir -p ${one}`,
          `rm -r ${one}`,
          `echo ${other} > ${one}`,
          `mv ${one} ${other}`,
          `cp -rp ${one} ${other}`,
          `chmod ${mode} ${one}`,
          `chmod -R g+w ${one}`,
          `ln -s nowhere ${one}`,
        ].at(kind),
      );
    const { world, store, singleFiles, around } = await checkpointsOf({
      '.gitignore': 'data\n',
      'a/a/a': '1',
    });
    const takeBack = async (changes) => {
      const reversals = await planReversal(singleFiles, changes);
      expect(reversals.filter(({ obstacle }) => obstacle)).toEqual([]);
      const writes = await withMissingFolders(
        store.cwd,
        reversals.flatMap(({ change }) => change ?? []),
      );
      await writeChanges(store, writes);
      return writes;
    };
    const turn = fc.array(fc.array(command, { minLength: 2, maxLength: 5 }), {
      minLength: 1,
      maxLength: 3,
    });
    const { COPPICE_TEST_SEED = 1, COPPICE_TEST_RUNS = 8 } = process.env;
    await fc.assert(
      fc.asyncProperty(turn, async (calls) => {
        const [before, changes] = [stateOf(world), []];
        for (const line of calls) {
          const run = () => spawnSync('sh', ['-c', line.join('; ')], { cwd: world.project });
          changes.push(...(await around(run)).changes);
        }
        const after = stateOf(world);
        const undone = await takeBack(changes);
        expect(stateOf(world)).toEqual(before);
        await takeBack(undone);
        expect(stateOf(world)).toEqual(after);
      }),
      { seed: Number(COPPICE_TEST_SEED), numRuns: Number(COPPICE_TEST_RUNS), endOnFailure: true },
    );
  },
);
