import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { candidatesIn } from '../../../main/features/history/candidates';
import { changeLabel } from '../../../main/engine/log/labels';
import { Query } from '../../../main/features/history/query';
import { createWorld, startEngine } from '../../support/agent';
import { exchange, saveSession, search, user } from './support';

test('among many sessions, only those that may hold the words are read, newest first', async () => {
  const world = await createWorld();
  let at = Date.now();
  const save = (bodies) => saveSession(world, 'Work', bodies, { at: (at -= 60_000) });
  for (let count = 0; count < 30; count++) save([user('An osprey in \u001b[1mcolour')]);
  const found = [
    save([user('ＯＳＰＲＥＹ nests')]),
    save(exchange('grep', '{"pattern":"\\u006fsprey \\u006eest"}', 'None')),
    save([user('A nest')]),
    save([user('A nest'), ...exchange('bash', {}, 'The whole output is in long.txt')]),
  ];
  const [, , renamed, withOutput] = found;
  await changeLabel(renamed.path, { title: 'Osprey' });
  const folder = dirname(withOutput.path);
  mkdirSync(join(folder, withOutput.id, 'output'), { recursive: true });
  writeFileSync(join(folder, withOutput.id, 'output', 'long.txt'), '\0osprey');
  // As after a copy, which makes a file newer than its messages.
  utimesSync(withOutput.path, new Date(), new Date());

  const ids = found.map(({ id }) => id);
  const { signal } = new AbortController();
  expect(await candidatesIn([folder], new Query('osprey nest'), signal)).toEqual(new Set(ids));
  expect(await candidatesIn([`${folder}-gone`], new Query('osprey'), signal)).toBeUndefined();
  const results = await search((await startEngine(world)).connect(), 'osprey nest');
  expect(results.found.map(({ id }) => id)).toEqual(ids);
});
