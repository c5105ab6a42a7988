import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  chownSync,
  linkSync,
  lstatSync,
  readdirSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeAtomically } from '../../../main/platform/files/atomic-write';
import { toolbox } from '../../plugins/tools';
import { createWorld } from '../../support/agent';
import { calls, REPOSITORY } from '../../support/world';

test.each(['much longer', 's'])('links and the mode are kept: %s', async (content) => {
  const box = toolbox({ file: 'before' });
  chmodSync(box.path('file'), 0o751);
  linkSync(box.path('file'), box.path('hard'));
  symlinkSync('file', box.path('soft'));
  await writeAtomically(box.path('soft'), content);
  expect([box.text('file'), box.text('hard')]).toEqual([content, content]);
  expect(lstatSync(box.path('soft')).isSymbolicLink()).toBe(true);
  expect(statSync(box.path('file'))).toMatchObject({ mode: 0o100751, nlink: 2 });
  expect(readdirSync(box.path('.'))).toEqual(['file', 'hard', 'soft']);
});

test.runIf(process.getuid?.() === 0)('the owner is kept', async () => {
  const box = toolbox({ file: 'before' });
  chownSync(box.path('file'), 1234, 5678);
  await writeAtomically(box.path('file'), 'after');
  expect(statSync(box.path('file'))).toMatchObject({ uid: 1234, gid: 5678 });
});

test.each([false, true])(
  'a write that is called off leaves no trace (linked: %s)',
  async (linked) => {
    const box = toolbox({ 'in/file': 'before' });
    if (linked) linkSync(box.path('in/file'), box.path('hard'));
    const refuse = () => Promise.reject(new Error('No'));
    await expect(writeAtomically(box.path('in/file'), 'after', undefined, refuse)).rejects.toThrow(
      'No',
    );
    expect([box.text('in/file'), readdirSync(box.path('in'))]).toEqual(['before', ['file']]);
  },
);

test('a crash during a write in place would leave the old content beside the file', async () => {
  const box = toolbox({ file: 'before' });
  linkSync(box.path('file'), box.path('hard'));
  let copies;
  await writeAtomically(box.path('file'), 'after', undefined, async () => {
    copies = readdirSync(box.path('.'))
      .filter((name) => name.endsWith('.coppice-backup'))
      .map(box.text);
  });
  expect(copies).toEqual(['before']);
});

// A limit on the size of files fails a write half-way as a full disk does, and needs no mount.
test.each([false, true])(
  'a write that runs out of room loses nothing (linked: %s)',
  async (linked) => {
    const before = 'a\n'.repeat(2000);
    const growth = {
      path: 'in/file',
      old_string: 'a',
      new_string: 'b'.repeat(1000),
      replace_all: true,
    };
    const script = [calls('read', { path: 'in/file' }), calls('edit', growth)];
    const world = await createWorld({ files: { 'in/file': before }, script });
    if (linked) linkSync(world.path('in/file'), world.path('hard'));
    const coppice = [process.execPath, join(REPOSITORY, 'bin', 'coppice.js'), '-p', 'Go'];
    const options = { cwd: world.project, env: world.environment, stdio: 'ignore' };
    await once(
      spawn('bash', ['-c', 'ulimit -f 1000; exec "$@"', '-', ...coppice], options),
      'close',
    );
    expect(world.results[1]).toMatch(/Cannot write in\/file.*Nothing was changed/);
    expect([world.read('in/file'), readdirSync(world.path('in'))]).toEqual([before, ['file']]);
  },
);

test.skipIf(process.platform === 'win32')('a file keeps its extended attributes', async () => {
  const { getAttribute, setAttribute } = await import('@napi-rs/xattr');
  const box = toolbox({ f: 'a' });
  const tag = Buffer.from([0, 255, 1]);
  await setAttribute(box.path('f'), 'user.tag', tag);
  await box.edit('f', 'a', 'b');
  expect([box.text('f'), await getAttribute(box.path('f'), 'user.tag')]).toEqual(['b', tag]);
});
