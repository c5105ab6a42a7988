import { expect, test } from 'vitest';
import { Git } from '../../../main/platform/git/git';
import { findLayout } from '../../../main/platform/git/layout';
import { createWorld } from '../../support/agent';
import { LAYOUTS, sh } from '../../features/worktrees/layouts';

test("a submodule's worktree belongs to its checkout, but not to one that does not name it back", async () => {
  const world = await createWorld({ files: { 'a.txt': 'a' } });
  sh(world, LAYOUTS['a project that is itself a submodule'].make);
  world.git('worktree', 'add', '--quiet', '../linked');
  const mainRoot = async () => (await findLayout(world.path('../linked'))).mainRoot;
  expect(await mainRoot()).toBe(world.project);
  sh(world, 'git init -q ../trusted; git config core.worktree "$HOME/trusted"');
  expect(await mainRoot()).toBe(world.path('../.git/modules/shop'));
});

test('git takes long paths, which Windows otherwise refuses', async () => {
  const world = await createWorld();
  const git = new Git(world.project, world.environment);
  for (const each of [git, git.asUser])
    expect(await each.ask(['config', 'core.longpaths'])).toBe('true');
});
