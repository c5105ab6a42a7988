import { mkdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Git } from '../../../main/platform/git/git';
import { findRepository } from '../../../main/platform/git/repository';
import { watchWorkspace } from '../../../main/platform/git/watch';
import { currentCommit } from '../../../main/features/worktrees/work';
import { createWorld } from '../../support/agent';

// Only inotify is sure to report each event once, in order, and none from before the watch.
test.runIf(process.platform === 'linux')('looking at the files is no change to them', async () => {
  const world = await createWorld();
  world.write('new.txt', 'x');
  const git = new Git(world.project, world.environment);
  const onChange = vi.fn();
  onTestFinished(await watchWorkspace(git, await findRepository(git), onChange));
  await currentCommit(git);
  mkdirSync(world.path('.git/rebase-merge'));
  await expect.poll(() => onChange).toHaveBeenCalled();
  expect(onChange).toHaveBeenCalledOnce();
});
