import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../../support/agent';
import { assistant, saveSession, user } from './support';

test('sessions are searched, exported, renamed, archived and deleted', async () => {
  const world = await createWorld({ git: false });
  const { id, path } = saveSession(world, 'Birds', [user('Look'), assistant('An \u001b[2Josprey')]);
  const far = saveSession(world, 'Far', [user('osprey')], {
    project: join(world.root, 'b'),
    at: 1,
  });
  const run = (...args) => world.run(['sessions', ...args]);
  const json = async (...args) => JSON.parse((await run(...args, '--json')).stdout);

  const [text, all, markdown, unasked, unknown] = await Promise.all([
    run('search', 'osprey', 'look'),
    json('search', 'osprey', '--all'),
    run('export', far.id.slice(0, 8)),
    run('delete', id),
    run('export', 'zz'),
  ]);
  expect(text.stdout).toMatch(/^\w{8} .* Birds\n {4}user: Look\n {4}assistant: An \[2Josprey\n$/);
  expect(all).toMatchObject([
    { id },
    { id: far.id, hits: [{ source: 'user', snippet: 'osprey' }] },
  ]);
  expect(markdown.stdout).toMatch(/^# Far\n[^]*## User\n\nosprey\n$/);
  expect([unasked.status, existsSync(path), unknown.status]).toEqual([2, true, 2]);

  await Promise.all([run('rename', id.slice(0, 4), 'Sea', 'birds'), run('archive', id)]);
  expect(await Promise.all([json('list'), json('list', '--archived')])).toMatchObject([
    [],
    [{ id, title: 'Sea birds' }],
  ]);
  expect([(await run('delete', id, '--yes')).status, existsSync(path)]).toEqual([0, false]);
});
