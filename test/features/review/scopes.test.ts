import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent } from '../../support/agent';
import { follow, lines, put, startProject } from './repository';

async function inWorktree(files, options) {
  const project = await startProject(files, options);
  const folder = await project.worktree('one');
  const agent = await Agent.open(project.world, project.engine, { folder });
  const git = (...args) => project.world.git('-C', folder, ...args);
  return { project, folder, agent, git };
}

async function filesIn(agent, scope) {
  const latest = await follow(agent, 'changes', { scope });
  return () => latest()?.changes.files?.map(({ path, status }) => `${status} ${path}`);
}

const changedLines = async (agent, scope, path) =>
  (await agent.call('changes/diff', { scope, path }))
    .flatMap((hunk) => hunk.lines)
    .filter((line) => !line.startsWith(' '));

test('the diff since the base has all the work, and nothing of the base or the set-up', async () => {
  const settings = { worktree: { setup: 'echo made > generated.txt' } };
  const { project, folder, agent, git } = await inWorktree(undefined, { settings });
  put(folder, { 'a.txt': lines({ 2: 'committed' }) });
  git('commit', '-qam', 'Work');
  put(folder, { 'a.txt': lines({ 2: 'committed', 20: 'not yet' }), 'new.txt': 'new\n' });
  project.advance({ 'base.txt': 'later\n' });
  const latest = await follow(agent, 'changes', { scope: 'base' });
  const paths = () => latest()?.changes.files.map(({ path }) => path);
  await expect.poll(paths).toEqual(['a.txt', 'new.txt']);
  expect(await changedLines(agent, 'base', 'new.txt')).toEqual(['+new']);

  const { path, version } = latest().changes.files[0];
  await agent.call('changes/revert', { scope: 'base', path, version, hunk: 1 });
  expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe(lines({ 2: 'committed' }));
  project.world.git('merge', '--no-edit', 'coppice/one');
  await expect.poll(paths).toEqual(['new.txt']);
});

test('the diff since the last review leaves out what was seen, and what the base brought', async () => {
  const { project, folder, agent, git } = await inWorktree();
  put(folder, { 'a.txt': lines({ 2: 'seen' }), 'seen.txt': 'seen\n' });
  await agent.call('review/mark');
  const files = await filesIn(agent, 'review');
  await expect.poll(files).toEqual([]);
  project.advance({ 'a.txt': lines({ 28: 'base' }), 'base.txt': 'later\n' });
  git('commit', '-qam', 'Work');
  git('merge', '--no-edit', 'main');
  put(folder, { 'a.txt': lines({ 2: 'seen', 15: 'fresh', 28: 'base' }), 'b.txt': 'b\n' });
  await expect.poll(files).toEqual(['modified a.txt', 'added b.txt']);
  expect(await changedLines(agent, 'review', 'a.txt')).toEqual(['-line 15', '+fresh']);
});

test('the project’s own folder has a base on a branch, and names changes beyond a subfolder', async () => {
  const { world, engine } = await startProject({ 'app/a.txt': 'a\n', 'root.txt': 'r\n' });
  const agent = await Agent.open(world, engine, { folder: world.path('app') });
  const review = await follow(agent, 'review');
  await expect.poll(review).toMatchObject({ base: null, canMark: true, inWorktree: false });
  world.git('switch', '-qc', 'feature');
  put(world.project, { 'app/a.txt': 'b\n', 'root.txt': 's\n' });
  world.commit();
  await expect.poll(review).toMatchObject({ base: 'main' });
  const latest = await follow(agent, 'changes', { scope: 'base' });
  await expect
    .poll(() => latest()?.changes)
    .toMatchObject({ files: [{ path: 'a.txt' }], outside: { paths: ['root.txt'], count: 1 } });
  expect(await changedLines(agent, 'base', 'a.txt')).toEqual(['-a', '+b']);
});
