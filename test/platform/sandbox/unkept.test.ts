import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandboxedWorld, sandboxWorks } from '../../support/sandbox';
import { writeLarge } from '../../support/undo';

test.runIf(sandboxWorks)('what undo has no copy of is read-only to a command', async () => {
  const files = { '.env': 'TEST_KEY=dummy-key\n', 'data/.netrc': 'only', denied: 'only' };
  const { world, shell } = await sandboxedWorld({
    files: { '.gitignore': '*\n' },
    settings: { permissions: { deny: ['read(denied)'] } },
    prepare(world) {
      for (const [path, content] of Object.entries(files)) world.write(path, content);
      world.write('data/db', 'rows');
      // Where the file system can clone, it is kept instead.
      writeLarge(world, 'data/huge', 3000);
    },
  });
  expect(await shell.run('echo x > .env')).toContain('.env read-only, because undo has no copy');
  // In a script, since a command that names a credential asks.
  world.write(
    '../spoil.sh',
    'for f in .env denied data/* data/.netrc; do echo x > $f; rm $f; done',
  );
  await shell.run('sh ~/spoil.sh; git clean -fdx');
  expect(Object.keys(files).map((path) => world.read(path))).toEqual(Object.values(files));
  expect(world.has('data/db')).toBe(false);
  await world.run(['undo', '--all']);
  expect([world.read('data/db'), statSync(world.path('data/huge')).size]).toEqual([
    'rows',
    3000 * 2 ** 20,
  ]);
});

test.runIf(sandboxWorks)('a command cannot read the checkpoints, nor end the history', async () => {
  const { world, shell } = await sandboxedWorld({ files: { a: '1' } });
  expect(await shell.run('cat ~/.coppice/projects/*/checkpoints/config')).not.toContain('[core]');
  await shell.run('rm -rf .git');
  if (process.platform !== 'linux') await world.run(['undo']);
  expect([world.git('log', '--format=%s'), world.git('status', '--short')]).toEqual(['Save\n', '']);
});
