import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { parseWish } from '../../../main/features/jobs/command';
import { OutputWriter, readOutput } from '../../../main/features/jobs/output';
import {
  JobStore,
  MOST_ENDED_KEPT,
  MOST_RUNNING_IN_FOLDER,
} from '../../../main/features/jobs/store';

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'coppice-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const record = (id, more = {}) => ({
  ...{ version: 1, id, command: 'true', cwd: '/a', keep: false, sandbox: 'none', startedAt: 1 },
  ...more,
});

test('paging gives back all that is kept, in whole characters', async () => {
  const root = temporaryFolder();
  const piece = fc.string({ unit: fc.constantFrom('a', '\n', 'é', '日', '😀'), maxLength: 12 });
  const pages = async (pieces, limit) => {
    const folder = mkdtempSync(join(root, 'job-'));
    const writer = new OutputWriter(folder, 10);
    for (const text of pieces) await writer.write(text);
    await writer.close();
    const whole = Buffer.from(pieces.join(''));
    const last = await readOutput(folder, { from: 0, limit, take: 'last' });
    expect([last.text, last.end]).toEqual([whole.subarray(last.start).toString(), whole.length]);
    let text = '';
    for (let from = 0; from < whole.length;) {
      const page = await readOutput(folder, { from, limit, take: 'first' });
      [text, from] = [text + page.text, page.end];
    }
    expect(text).toBe(whole.subarray(last.oldest).toString());
    expect(readdirSync(folder).length).toBeLessThanOrEqual(8);
  };
  const pieces = fc.array(piece, { maxLength: 25, size: 'max' });
  await fc.assert(fc.asyncProperty(pieces, fc.integer({ min: 8, max: 60 }), pages), {
    seed: 7,
    numRuns: 25,
  });
});

test('output that cannot be saved is reported, and saving goes on once it can', async () => {
  const folder = join(temporaryFolder(), 'missing');
  const writer = new OutputWriter(folder);
  await writer.write('lost');
  mkdirSync(folder);
  await writer.write('saved');
  await writer.close();
  expect(writer.problem).toMatch(/ENOENT/);
  expect((await readOutput(folder, { from: 0, limit: 99, take: 'last' })).text).toBe('saved');
});

test('starts at the same moment get ids of their own, up to the limit', async () => {
  const store = new JobStore(temporaryFolder());
  const start = (cwd) =>
    store.add(cwd, async (id) => {
      onTestFinished(await store.lock(id));
      await store.save(record(id, { cwd }));
      return id;
    });
  const starts = Array.from({ length: MOST_RUNNING_IN_FOLDER + 1 }, () => start('/a'));
  const outcomes = await Promise.allSettled(starts);
  expect(new Set(outcomes.flatMap(({ value }) => value ?? [])).size).toBe(MOST_RUNNING_IN_FOLDER);
  expect(outcomes.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
    '16 jobs are running in this folder. Stop one first.',
  ]);
  expect(await start('/b')).toBe(MOST_RUNNING_IN_FOLDER + 1);
});

test('the jobs that ended first are dropped, and a damaged record keeps its id', async () => {
  const store = new JobStore(temporaryFolder());
  const write = (id, text) => writeFileSync(join(store.folder, `${id}.json`), text);
  for (let id = 1; id <= MOST_ENDED_KEPT + 1; id++)
    write(id, JSON.stringify(record(id, { end: { at: id === 1 ? 999 : id, cause: 'user' } })));
  write(70, '{"version":');
  expect(await store.add('/a', async (id) => id)).toBe(71);
  const ids = (await store.list()).map(({ id }) => id);
  expect([ids.length, ...ids.slice(0, 2)]).toEqual([MOST_ENDED_KEPT, 1, 3]);
});

test('a job that nobody runs is lost, and stopping it touches nothing', async () => {
  const store = new JobStore(temporaryFolder());
  await store.save(record(1));
  expect((await store.stop(1, 'user')).end.cause).toBe('lost');
  expect(readdirSync(store.folder)).not.toContain('1.stop');
});

test('/bg runs a command only after "start", and as it was typed', () => {
  expect(['', '12', 'kill 3', 'start --keep a  --unsandboxed\nb'].map(parseWish)).toEqual([
    { type: 'list' },
    { type: 'read', id: 12 },
    { type: 'kill', id: 3 },
    { type: 'start', command: 'a  --unsandboxed\nb', keep: true, unsandboxed: false },
  ]);
  for (const slip of ['kill', 'kill x', 'kill -9 1', 'npm test', 'start --kep a', 'start --keep'])
    expect(() => parseWish(slip)).toThrow(/^Use \/bg/);
});
