import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { hasOpenSteps, Steps } from '../../../main/platform/steps/steps';

function open(settle) {
  const folder = mkdtempSync(join(tmpdir(), 'coppice-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const leave = (id, entry) =>
    writeFileSync(join(folder, `${id}.json`), JSON.stringify({ version: 1, ...entry }));
  return { folder, leave, steps: new Steps(folder, { name: 'move', intent: z.string(), settle }) };
}

test('a step is open while it runs, and nobody settles it then', async () => {
  const { folder, steps } = open(() => Promise.reject(new Error('settled')));
  const during = await steps.run('one', async () => [
    await hasOpenSteps(folder),
    await steps.hasAbandoned(),
    await steps.settle(),
  ]);
  expect([during, readdirSync(folder)]).toEqual([[true, false, []], []]);
});

test('one that fails is settled at once, or stays until it can be', async () => {
  let isFull = true;
  const { folder, steps } = open(async () => {
    if (isFull) throw new Error('No space');
  });
  const fail = () => steps.run('one', () => Promise.reject(new Error('broke')));
  await expect(fail()).rejects.toThrow('broke');
  await expect(steps.settle()).rejects.toThrow('No space');
  isFull = false;
  await expect(fail()).rejects.toThrow('broke');
  expect([await steps.settle(), await hasOpenSteps(folder)]).toEqual([['one'], false]);
});

test('abandoned ones are settled once, latest first, and other kinds are left', async () => {
  const seen = [];
  const { folder, leave, steps } = open(async (intent) => void seen.push(intent));
  leave('move-a', { startedAt: 1, intent: 'older' });
  leave('move-b', { startedAt: 2, intent: 'newer' });
  leave('other-c', { startedAt: 3, intent: 'foreign' });
  await Promise.all([steps.settle(), steps.settle()]);
  expect([seen, await hasOpenSteps(folder)]).toEqual([['newer', 'older'], true]);
  leave('move-d', { version: 2 });
  await expect(steps.settle()).rejects.toThrow('newer Coppice');
});

test.skipIf(process.platform === 'win32')('a program that outlived its step is ended', async () => {
  const { leave, steps } = open(async () => undefined);
  const id = `move-${crypto.randomUUID()}`;
  const child = spawn('sleep', ['600'], { env: { PATH: process.env.PATH, COPPICE_STEP: id } });
  const ended = once(child, 'exit');
  leave(id, { startedAt: 1, intent: 'one' });
  await steps.settle();
  expect(await ended).toEqual([null, 'SIGTERM']);
});
