import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../support/agent';
import { REPOSITORY, says } from '../support/world';

const HELLO = ['-p', 'Hello'];

function savedFiles(world) {
  const folder = join(world.home, 'cache/code');
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.bin'));
  return names.map((name) => join(folder, name));
}

test('compiled code is saved by the first start, and only read by the second', async () => {
  const world = await createWorld();
  await world.run(['sessions', 'list']);
  const files = savedFiles(world);
  expect(files.length).toBeGreaterThan(0);
  for (const file of files) utimesSync(file, 1, 1);
  expect((await world.run(['sessions', 'list'])).status).toBe(0);
  expect(savedFiles(world).map((file) => statSync(file).mtimeMs)).toEqual(files.map(() => 1000));
});

test('saved code that is empty, cut short or overwritten is replaced', async () => {
  const world = await createWorld();
  await world.run(['sessions', 'list']);
  const ways = [
    () => Buffer.alloc(0),
    (bytes) => bytes.subarray(0, bytes.length >> 1),
    (bytes) => bytes.fill(0xff, bytes.length >> 1),
  ];
  const spoiled = savedFiles(world).map((file, at) => {
    const bytes = ways[at % ways.length](readFileSync(file));
    writeFileSync(file, bytes);
    return { file, bytes };
  });
  expect((await world.run(['sessions', 'list'])).status).toBe(0);
  const left = spoiled.filter(({ file, bytes }) => readFileSync(file).equals(bytes));
  expect([spoiled.length >= ways.length, left.map(({ file }) => file)]).toEqual([true, []]);
});

test('the code of the two latest other builds is kept', async () => {
  const world = await createWorld();
  const folder = join(world.home, 'cache/code');
  for (const age of [1, 2, 3, 4]) {
    mkdirSync(join(folder, `old-${age}`), { recursive: true });
    utimesSync(join(folder, `old-${age}`), 10 - age, 10 - age);
  }
  await world.run(['sessions', 'list']);
  const others = readdirSync(folder).filter((name) => name.startsWith('old-'));
  expect(others.sort()).toEqual(['old-1', 'old-2']);
});

test('where code cannot be saved, a run still works', async () => {
  const world = await createWorld({ script: [says('One')] });
  world.write('../.coppice/cache/code', 'a file in the way');
  expect(await world.run(HELLO)).toMatchObject({ status: 0, stdout: 'One\n' });
});

test('asking for the version makes no home folder', async () => {
  const world = await createWorld();
  rmSync(world.home, { recursive: true });
  expect([(await world.run(['--version'])).status, existsSync(world.home)]).toEqual([0, false]);
});

test('no chunk loads an entry, whose name would not change with its code', () => {
  const folder = join(REPOSITORY, 'out/main');
  const loaded = readdirSync(folder)
    .filter((name) => name.endsWith('.cjs'))
    .flatMap(
      (name) =>
        readFileSync(join(folder, name), 'utf8').match(/(?<=require\(.\.\/)[\w-]+\.cjs/g) ?? [],
    );
  expect(loaded.length).toBeGreaterThan(10);
  const entries = loaded.filter(
    (name) => /^git-launcher|-worker\.cjs$/.test(name) || !/-[\w-]{8}\./.test(name),
  );
  expect(entries).toEqual([]);
});

test("the engine's chunk is Latin-1, which the bundler cannot see to in a tagged template", () => {
  const folder = join(REPOSITORY, 'out/main');
  const [name] = readdirSync(folder).filter((each) => /^host-.*\.cjs$/.test(each));
  expect(readFileSync(join(folder, name), 'utf8').match(/.{20}[\u0100-\uffff]/g)).toBe(null);
});
