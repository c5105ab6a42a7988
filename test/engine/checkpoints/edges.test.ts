import { chmodSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { after, bash, outcomes, undo } from '../../support/undo';
import { says } from '../../support/world';

test('a file that was moved in from outside is not deleted unasked', async () => {
  const files = { '../notes': 'only copy' };
  // File times are coarse, and the file must be older than the call by their measure.
  const agent = await after([bash('mv ../notes notes')], { files, prepare: () => sleep(50) });
  expect(outcomes(await undo(agent))).toEqual({ notes: 'left' });
});

test.each([
  ['git add -A; git commit -qm Save', 'made commits'],
  ['rm node_modules/a/a.js', 'a tool rebuilds it: node_modules/'],
  ['git rev-parse HEAD | tee .git/MERGE_HEAD', 'began a merge'],
  ['rm -rf node_modules', 'a tool rebuilds it: node_modules/'],
])('after `%s`, undo says so before it takes back an older turn', async (command, caveat) => {
  const agent = await after([bash('echo 1 > a'), says('One'), bash(command)], {
    prepare: (world) => command.includes('rm') && world.write('node_modules/a/a.js', ''),
  });
  await agent.run('Again');
  expect(await undo(agent)).toMatchObject({
    files: [],
    caveats: [expect.stringContaining(caveat)],
  });
  expect(outcomes(await undo(agent))).toEqual({ a: 'removed' });
});

test('a preview that the agent has overtaken is not applied', async () => {
  const agent = await after([bash('echo 1 > a'), says('One'), bash('echo 1 > b')]);
  const target = { type: 'undo' };
  const { version } = await agent.call('restore/preview', { target });
  await agent.run('Again');
  await expect(agent.call('restore/apply', { target, version })).rejects.toThrow(
    'since that preview',
  );
  expect(agent.world.has('b')).toBe(true);
});

test("a folder that holds a file of the user's does not give way", async () => {
  const agent = await after([bash('rm d; mkdir d; echo x > d/a')], { files: { d: '1' } });
  agent.world.write('d/mine', '');
  await expect(undo(agent)).rejects.toThrow('d has been replaced');
  expect(agent.world.has('d/a')).toBe(true);
});

test('an undo that fails half way is rolled back, and can be tried again', async () => {
  const agent = await after([bash('echo 2 > a; rm sub/b')], { files: { a: '1', 'sub/b': '1' } });
  rmSync(agent.world.path('sub'), { recursive: true });
  agent.world.write('sub', 'a file in the way');
  await expect(undo(agent)).rejects.toThrow('Nothing was changed');
  expect(agent.world.read('a')).toBe('2\n');
  rmSync(agent.world.path('sub'));
  expect(outcomes(await undo(agent))).toEqual({ a: 'restored', 'sub/b': 'recreated' });
});

test('a file that is left, under any spelling, holds up no further undo', async () => {
  const agent = await after([bash('echo 1 > a'), says('One'), bash('echo 1 > b')]);
  await agent.run('Again');
  await expect(undo(agent, { leave: ['typo'] })).rejects.toThrow('typo is not among');
  await undo(agent, { leave: ['./b'] });
  expect(outcomes(await undo(agent))).toEqual({ a: 'removed' });
  expect(outcomes(await undo(agent, { path: 'b' }))).toEqual({ b: 'removed' });
});

test('tight permissions of files and folders come back', async () => {
  const modes = { own: 0o700, 'own/a': 0o640, fixed: 0o444 };
  const agent = await after([bash('rm -rf own fixed')], {
    files: { 'own/a': '', fixed: '' },
    prepare: (world) =>
      Object.entries(modes).forEach(([path, mode]) => chmodSync(world.path(path), mode)),
  });
  await undo(agent);
  expect(Object.keys(modes).map((path) => statSync(agent.world.path(path)).mode & 0o777)).toEqual(
    Object.values(modes),
  );
});

test('a folder that the turn replaced with a link comes back', async () => {
  const agent = await after([bash('rm -r d; ln -s e d')], {
    files: { 'd/a': '1' },
    prepare: (world) => mkdirSync(world.path('e')),
  });
  await undo(agent);
  expect([agent.world.read('d/a'), agent.world.has('e/a')]).toEqual(['1', false]);
});
