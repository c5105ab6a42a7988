import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Git } from '../../../main/platform/git/git';
import { GitSteps } from '../../../main/platform/steps/git-steps';
import { createWorld } from '../../support/agent';

test.each(['forward', 'back'])('a move %s whose ref is locked changes nothing', async (way) => {
  const world = await createWorld({ files: { 'private/a': 'old' } });
  const head = () => world.git('rev-parse', 'HEAD').trim();
  const older = head();
  world.write('private/a', 'new');
  world.commit();
  const [from, to] = way === 'back' ? [head(), older] : [older, head()];
  world.git('checkout', '-q', '--detach', from);
  chmodSync(world.path('private'), 0o700);
  const look = () => [head(), world.read('private/a'), statSync(world.path('private')).mode];
  const before = look();

  world.write('.git/HEAD.lock', '');
  const git = new Git(world.project, world.environment);
  const steps = new GitSteps(join(world.home, 'steps'), git);
  await expect(steps.moveCheckout(git, { from, to, ref: 'HEAD', same: [] })).rejects.toThrow(
    'lock',
  );
  expect(look()).toEqual(before);
});
