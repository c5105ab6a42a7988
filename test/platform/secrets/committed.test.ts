import { expect, test } from 'vitest';
import { Git } from '../../../main/platform/git/git';
import { diffHoldsSecret } from '../../../main/platform/secrets/committed';
import { createWorld } from '../../support/agent';

test('a diff holds a secret if either side of a mixed file does', async () => {
  const world = await createWorld({ files: { '.npmrc': '_authToken=DUMMY\n' } });
  for (const path of ['.npmrc', 'a/.npmrc']) world.write(path, 'fund=false\n');
  world.write('gradle.properties', 'repoPassword=DUMMY\n');
  world.commit();
  const git = new Git(world.project, world.environment);
  const holds = (path) => diffHoldsSecret(git, ['HEAD^', 'HEAD'], path);
  const paths = ['.npmrc', 'gradle.properties', 'a/.npmrc'];
  expect(await Promise.all(paths.map(holds))).toEqual([true, true, false]);
});
