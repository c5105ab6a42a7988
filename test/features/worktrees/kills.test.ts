import { existsSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import { bytesIn, leftoversIn } from '../../support/checkouts';
import { killTest } from '../../support/kills';
import { startProject } from '../../support/worktrees';

const FILES = {
  '.gitignore': '*.db\nnode_modules/\n',
  ...Object.fromEntries(
    Array.from({ length: 6 }, (_, index) => [`src/${index}.txt`, `${index}\n`]),
  ),
};
const SETUP = 'mkdir -p node_modules; echo x > node_modules/x; echo seed > rows.db';
const start = () => startProject({ files: FILES, worktree: { setup: SETUP } });

/** A worktree with every kind of work, and the check that all of it is still there. */
async function withWork(first) {
  const { world, call, make } = await start();
  const made = await make('one');
  made.write('src/0.txt', 'committed');
  made.git('commit', '-qam', 'Work');
  made.write('src/1.txt', 'staged');
  made.git('add', '.');
  for (const path of ['src/1.txt', 'notes', 'rows.db']) made.write(path, 'mine');
  rmSync(made.at('src/2.txt'));
  const state = () => [
    bytesIn(made.path),
    made.git('status', '-sb'),
    made.git('show', ':src/1.txt', 'HEAD'),
  ];
  const before = state();
  await first?.(call);
  async function check() {
    const places = [...(await call('worktree/list')), ...(await call('worktree/removed'))];
    expect([places.length, leftoversIn(world)]).toEqual([1, []]);
    world.git('gc', '--quiet', '--prune=now');
    await call('worktree/restore', { name: 'one' });
    await call('worktree/ready', { name: 'one' });
    expect(state()).toEqual(before);
    expect(world.git('for-each-ref', 'refs/coppice')).toBe('');
  }
  return { world, check };
}

killTest('making a worktree', {
  share: 0.15,
  async prepare() {
    const { world, call, make } = await start();
    async function check() {
      const listed = await call('worktree/list');
      const branches = world.git('branch', '--list', 'coppice/*');
      expect([branches !== '', leftoversIn(world)]).toEqual([listed.length > 0, []]);
      const { path } = await (listed[0] ? call('worktree/ready', { name: 'one' }) : make('one'));
      expect(bytesIn(path)).toEqual({ ...FILES, 'node_modules/x': 'x\n', 'rows.db': 'seed\n' });
      await call('worktree/remove', { name: 'one' });
      expect(existsSync(path)).toBe(false);
    }
    return { world, args: ['worktree', 'create', 'one'], check };
  },
});

killTest('archiving a worktree', {
  share: 0.1,
  prepare: async () => ({ ...(await withWork()), args: ['worktree', 'archive', 'one'] }),
});

killTest('removing a worktree', {
  share: 0.1,
  prepare: async () => ({
    ...(await withWork()),
    args: ['worktree', 'remove', 'one', '--discard'],
  }),
});

killTest('restoring a worktree', {
  share: 0.15,
  prepare: async () => ({
    ...(await withWork((call) => call('worktree/remove', { name: 'one', discard: true }))),
    args: ['worktree', 'restore', 'one'],
  }),
});
