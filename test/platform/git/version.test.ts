import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { problemOfVersion } from '../../../main/platform/git/version';
import { openProject } from '../../features/landing/project';
import { Agent, startAgent } from '../../support/agent';
import { says } from '../../support/world';

const GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
/** It answers these two as the git of Ubuntu 22.04 does. */
const OLD_GIT = `case " $* " in
  " --version ") echo git version 2.34.1;;
  *" merge-tree "*) echo 'usage: git merge-tree <base-tree> <branch1> <branch2>' >&2; exit 129;;
  *) exec '${GIT}' "$@";;
esac`;
const TOO_OLD = 'git 2.34.1 is too old to land, update or restore worktrees';

const withOldGit = () =>
  openProject({ script: [says('Hi')], prepare: (_, program) => program('../bin/git', OLD_GIT) });

test.each([
  ['1.8.3.1', "repository's settings"],
  ['2.9.5', "repository's settings"],
  ['2.30.2', "repository's settings"],
  ['2.31.0', 'land, update or restore'],
  ['2.35.3', 'land, update or restore'],
  ['2.37.1 (Apple Git-137.1)', 'git 2.37.1 is too old to land or update'],
])('git %s is told what it lacks', (version, words) => {
  expect(String(problemOfVersion(`git version ${version}\n`))).toContain(words);
});

test.each(['2.38.0', '2.100.1', '2.45.1.windows.1', '3.0.0-rc1', 'of our own'])(
  'nothing is said of git %s',
  (version) => expect(problemOfVersion(`git version ${version}\n`)).toBeUndefined(),
);

test('an old git is named in a session and in a headless run, which both go on', async () => {
  const { world, engine } = await withOldGit();
  const agent = await Agent.open(world, engine);
  await expect.poll(() => agent.state.warnings).toEqual([expect.stringContaining(TOO_OLD)]);
  expect(await world.run(['-p', 'Hi'])).toMatchObject({
    status: 0,
    stdout: 'Hi\n',
    stderr: expect.stringContaining(TOO_OLD),
  });
});

test('what an old git cannot do fails for that reason, and works once git is updated', async () => {
  const project = await withOldGit();
  await project.worktree('one', { one: '1' });
  expect((await project.land('one')).problem).toContain(TOO_OLD);
  project.program('../bin/git', `exec '${GIT}' "$@"`);
  expect((await project.land('one')).state).toBe('landed');
});

test('a missing git is named, and a good one is not', async () => {
  const good = await startAgent({ script: [says('Hi')] });
  await good.run('Hi');
  expect(good.state.warnings).toEqual([]);
  const { stderr } = await good.world.run(['-p', 'Hi'], { environment: { PATH: good.world.root } });
  expect(stderr).toContain('git is not installed');
});
