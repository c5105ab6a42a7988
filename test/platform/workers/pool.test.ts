import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { inWorker } from '../../../main/platform/workers/pool';
import { createWorld } from '../../support/agent';

const JOB = `import { appendFileSync } from 'node:fs';
export default ({ spinIn, fail, bytes }) => {
  while (spinIn) appendFileSync(spinIn, '.');
  if (fail) throw new RangeError(fail);
  return { bytes: bytes.toReversed(), variables: { ...process.env } };
};`;

async function setUp() {
  const world = await createWorld({ git: false, files: { 'job.mjs': JOB, 'job.ts': JOB } });
  return { world, job: pathToFileURL(world.path('job.mjs')) };
}

test('a job in either language gets a copy and no variables, and its error comes back', async () => {
  const { world, job } = await setUp();
  for (const module of [job, pathToFileURL(world.path('job.ts'))]) {
    await expect(inWorker(module, { fail: 'Too far' })).rejects.toThrow('Too far');
    const answer = await inWorker(module, { bytes: Uint8Array.of(255, 0) });
    expect(answer).toEqual({ bytes: Uint8Array.of(0, 255), variables: {} });
  }
});

test('an abort and a time limit end jobs that never yield, and those behind them run', async () => {
  const { world, job } = await setUp();
  const stop = new AbortController();
  const files = ['a', 'b', 'c', 'd', 'e'].map((name) => world.path(name));
  const aborted = Promise.allSettled(files.map((spinIn) => inWorker(job, { spinIn }, stop)));
  const behind = inWorker(job, { bytes: [1, 2] });
  await expect.poll(() => existsSync(files[0])).toBe(true);
  stop.abort(new Error('Stopped'));
  expect((await aborted).map(({ reason }) => reason.message)).toEqual(files.map(() => 'Stopped'));
  expect((await behind).bytes).toEqual([2, 1]);

  const late = inWorker(job, { spinIn: files[0] }, { timeoutMs: 300 });
  await expect(late).rejects.toMatchObject({ name: 'TimeoutError' });
  const isStill = async () => {
    const before = readFileSync(files[0]).length;
    await delay(200);
    return readFileSync(files[0]).length === before;
  };
  await expect.poll(isStill).toBe(true);
});
