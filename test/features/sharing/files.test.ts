import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Agent, startAgent } from '../../support/agent';
import { eventsOf, guestOf } from '../../support/guests';
import { search } from '../files/support';

async function invited() {
  const agent = await startAgent({
    files: {
      '.gitignore': 'private/\n',
      'private/notes.txt': 'word',
      'secret/plan.txt': 'word',
      'src/a.txt': 'word',
      'src/key.txt': 'word dummy-key',
      '../outside.txt': 'word',
    },
    settings: { permissions: { deny: ['read(secret/**)'] } },
  });
  const links = { out: '../outside.txt', 'to-private': 'private/notes.txt', 'to-secret': 'secret' };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, agent.world.path(path));
  const guest = await guestOf(agent, 'driver', { seesFiles: true, scope: { sessionId: agent.id } });
  const call = (name, params) => guest.call(name, { sessionId: agent.id, ...params });
  return { agent, guest, call };
}

const WITHHELD = [
  'private/notes.txt',
  'secret/plan.txt',
  '../outside.txt',
  '.git/config',
  'out',
  'to-private',
  'to-secret/plan.txt',
];

test('an invitation to files opens reading, of their own agent, and no change', async () => {
  const { agent, guest, call } = await invited();
  const { allowed } = await guest.call('sharing/welcome', {});
  const names = ['existing', 'find', 'folder', 'marks', 'read', 'search', 'stamp'];
  expect(allowed.filter((name) => name.startsWith('files/')).sort()).toEqual(
    names.map((name) => `files/${name}`),
  );
  const sibling = await Agent.open(agent.world, agent.engine);
  await expect(call('files/read', { sessionId: sibling.id, path: 'src/a.txt' })).rejects.toThrow(
    'does not cover',
  );
});

test('they read nothing that is ignored, denied or outside, and no key', async () => {
  const { agent, guest, call } = await invited();
  for (const path of WITHHELD) {
    await expect(call('files/read', { path }), path).rejects.toThrow('not shared');
    await expect(eventsOf(guest, 'files/stamp', { sessionId: agent.id, path })).rejects.toThrow(
      'not shared',
    );
  }
  expect(await call('files/existing', { paths: [...WITHHELD, 'src/a.txt'] })).toEqual([
    'src/a.txt',
  ]);
  expect((await call('files/find', { words: '.txt' })).sort()).toEqual([
    'src/a.txt',
    'src/key.txt',
  ]);
  expect(await call('files/read', { path: 'src/key.txt' })).toMatchObject({
    text: 'word [hidden key: TEST_KEY]',
    version: '',
    isReadOnly: true,
  });
  await expect(call('files/read', { path: 'src/key.txt', encoding: 'UTF-16LE' })).rejects.toThrow(
    'not shared',
  );
});

test('neither the tree nor a search tells of what is withheld', async () => {
  const { agent, guest } = await invited();
  const first = async (name, params) =>
    (await eventsOf(guest, name, { sessionId: agent.id, ...params }))[0];
  expect((await first('files/folder', { path: '.' })).folders).not.toContain('private');
  expect((await first('files/folder', { path: 'src' })).files).toEqual(['a.txt', 'key.txt']);
  for (const path of ['private', 'secret', 'to-secret', '.git'])
    expect([path, (await first('files/folder', { path })).files]).toEqual([path, []]);
  expect((await first('files/marks')).marks.flat()).not.toContain('private/');
  expect((await search(guest, agent.id, 'word')).files.map(({ path }) => path)).toEqual([
    'src/a.txt',
  ]);
  expect((await search(guest, agent.id, 'dummy-k')).files).toEqual([]);
});

test('where git fails, what it would ignore is not shown', async () => {
  const { agent, call } = await invited();
  agent.world.write('.git/index', 'damaged');
  await expect(call('files/read', { path: 'private/notes.txt' })).rejects.toThrow('index');
});
