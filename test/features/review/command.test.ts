import { expect, onTestFinished, test, vi } from 'vitest';
import { conflicts } from '../../../main/hosts/cli/worktree';
import { lines, startProject } from './repository';

async function printed(world, flags) {
  const before = process.cwd();
  for (const [name, value] of Object.entries(world.environment)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  process.chdir(world.project);
  try {
    await conflicts(flags);
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    process.chdir(before);
    write.mockRestore();
  }
}

test('the command lists conflicts with the base and between worktrees, or what it cannot try', async () => {
  const project = await startProject();
  const { world } = project;
  await project.worktree('one', { 'a.txt': lines({ 5: 'one', 25: 'one' }) });
  await project.worktree('two', { 'a.txt': lines({ 5: 'two' }) });
  project.advance({ 'a.txt': lines({ 25: 'base' }) });
  expect(JSON.parse(await printed(world, { json: true }))).toEqual([
    { worktrees: ['one', 'main'], files: ['a.txt'], base: 'main' },
    { worktrees: ['one', 'two'], files: ['a.txt'] },
  ]);
  expect(await printed(world, {})).toBe(
    'one will conflict with its base main in:\n  a.txt\none will conflict with two in:\n  a.txt\n',
  );
  world.git('branch', '-m', 'trunk');
  await expect(printed(world, {})).rejects.toThrow('one cannot be read: The base main is gone.');
});
