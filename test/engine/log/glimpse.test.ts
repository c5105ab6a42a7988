import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { assistant, exchange, saveSession, user } from '../../features/history/support';
import { Agent, createWorld, startEngine } from '../../support/agent';

test('a long log shows the last page of its active branch before it is loaded', async () => {
  const world = await createWorld();
  const turns = Array.from({ length: 400 }, (_, index) => [
    user(`Turn ${index}`),
    ...exchange('read', { path: `${index}.txt` }, 'é'.repeat(2000)),
    assistant('Read'),
  ]);
  const { id: sessionId, path } = saveSession(world, 'Long', turns.flat());
  const rewind = { type: 'rewind', id: 'back', parentId: 'e1499', at: 1, from: 'e1600' };
  appendFileSync(path, `${JSON.stringify(rewind)}\n{"type":"mess`);
  const short = saveSession(world, 'Short', turns[0]);
  const engine = await startEngine(world);
  const glimpse = (id) => engine.connect().call('session/glimpse', { sessionId: id });

  const rows = await glimpse(sessionId);
  expect(rows.findLast(({ kind }) => kind === 'user').text).toBe('Turn 374');
  expect(await glimpse(short.id)).toEqual([]);
  expect(rows).toEqual((await Agent.open(world, engine, { resume: sessionId })).rows);
  expect(await glimpse(sessionId)).toEqual([]);
});
