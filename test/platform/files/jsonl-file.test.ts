import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { JsonlFile } from '../../../main/platform/files/jsonl-file';

test.each([
  ['\n', ['a', 'torn', 'b']],
  ['!\n', ['a', 'b']],
])('a torn line is closed with %j, and each record is read once', async (tornEnd, names) => {
  const folder = mkdtempSync(join(tmpdir(), 'coppice-jsonl-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = new JsonlFile(join(folder, 'new', 'file.jsonl'), tornEnd);
  const seen = [];
  const read = () => file.readNew(({ name }) => seen.push(name));
  expect(await read()).toBe(false);

  await file.append({ version: 1, name: 'a' });
  appendFileSync(file.path, 'damaged\n{"version":1,"name":"torn"}');
  expect(await Promise.all([read(), read()])).toEqual([true, true]);
  expect(seen).toEqual(['a']);
  await file.append({ version: 2, name: 'b' });
  await read();

  expect([seen, file.highestVersion]).toEqual([names, 2]);
  expect(readFileSync(file.path, 'utf8')).toBe(
    `{"version":1,"name":"a"}\ndamaged\n{"version":1,"name":"torn"}${tornEnd}{"version":2,"name":"b"}\n`,
  );
});
