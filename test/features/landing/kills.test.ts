import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { bytesIn, leftoversIn } from '../../support/checkouts';
import { killTest } from '../../support/kills';
import { openProject } from './project';

killTest('a landing', {
  share: 0.3,
  async prepare() {
    const project = await openProject({ files: { gone: 'old', folder: 'a file', 'z.txt': 'z' } });
    const { world } = project;
    const one = await project.worktree('one', { 'a.txt': 'new', 'deep/er/new.txt': 'new' });
    for (const path of ['gone', 'folder']) rmSync(join(one.path, path));
    one.write('folder/inside', 'new');
    // The base has moved, so the squash is followed by a merge into the worktree.
    world.write('moved', 'on');
    world.commit();
    world.write('z.txt', 'staged');
    world.git('add', 'z.txt');
    world.write('mine', 'typed');
    const [before, work] = [bytesIn(world.project), bytesIn(one.path)];
    const after = { ...work, moved: 'on', 'z.txt': 'staged', mine: 'typed' };
    const state = () => [bytesIn(world.project), project.git('status', '--porcelain')];

    async function check() {
      const hasLanded = (await project.latest('one'))?.state === 'landed';
      expect(state()).toEqual([hasLanded ? after : before, 'M  z.txt\n?? mine']);
      expect([leftoversIn(world), project.checkouts()]).toEqual([[], 2]);
      expect({ moved: 'on', ...bytesIn(one.path) }).toEqual({ moved: 'on', ...work });
      const again = await project.land('one', { method: 'squash' });
      expect(again.state, again.problem).toBe(hasLanded ? 'empty' : 'landed');
      expect(state()).toEqual([after, 'M  z.txt\n?? mine']);
    }
    return { world, args: ['worktree', 'land', '--squash', 'one'], check };
  },
});
