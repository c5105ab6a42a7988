import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect, startProject } from '../board/support';

// Notes each start outside the worktree, then waits to be let go.
const GATED = 'echo start >> "$HOME/starts"; until [ -e "$HOME/go" ]; do sleep 0.05; done';
const starts = ({ environment }) => {
  const file = join(environment.HOME, 'starts');
  return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n').length : 0;
};
const letGo = ({ environment }) => writeFileSync(join(environment.HOME, 'go'), '');

test('of a long output, the start is kept with the end', async () => {
  const project = await startProject({ check: 'echo first error; seq 50000; false' });
  await project.worktree('a');
  const { output } = await project.call('check/run', { name: 'a' });
  expect(output).toMatch(/^first error\n1\n.{7000,8000}\n\[…\]\n.{15000,16000}50000\n/s);
});

test('a result outlives a restart and a commit, and is stale once the files differ', async () => {
  const first = await startProject({ check: 'cat a.txt; touch report.xml; grep -q two a.txt' });
  const { path } = await first.worktree('a');
  expect(await first.call('check/run', { name: 'a' })).toMatchObject({
    passed: false,
    output: 'one\n\n[Exit status 1.]',
  });
  writeFileSync(join(path, 'a.txt'), 'two\n');
  execFileSync('git', ['clean', '-fq'], { cwd: path });
  expect(await first.call('check/run', { name: 'a' })).toMatchObject({ passed: true });
  await first.engine.close();

  execFileSync('git', ['commit', '-qam', 'Two'], { cwd: path, env: first.world.environment });
  const second = await connect(first.world);
  const check = await second.watchChecks();
  await check('a').toMatchObject({ state: 'idle', latest: { passed: true, stale: false } });
  writeFileSync(join(path, 'a.txt'), 'three\n');
  await check('a').toMatchObject({ latest: { passed: true, stale: true } });

  await second.call('worktree/remove', { name: 'a', discard: true });
  await second.worktree('a');
  await check('a').toMatchObject({ latest: null });
});

test('with no check set there is no result', async () => {
  const { worktree, call } = await startProject();
  await worktree('a');
  expect(await call('check/run', { name: 'a' })).toBeNull();
});

test('calls for the same files share a run, three run at once, and one can be stopped', async () => {
  const { world, worktree, call, watchChecks } = await startProject({ check: GATED });
  for (const name of 'abcd') await worktree(name);
  const check = await watchChecks();
  const runs = [...'aabc'].map((name) => call('check/run', { name }));
  await expect.poll(() => starts(world)).toBe(3);
  runs.push(call('check/run', { name: 'd' }));
  await check('d').toMatchObject({ state: 'waiting' });
  await call('check/cancel', { name: 'b' });
  await check('d').toMatchObject({ state: 'running' });
  letGo(world);
  const results = await Promise.all(runs);
  expect(results.map((result) => result?.passed)).toEqual([true, true, undefined, true, true]);
  expect(starts(world)).toBe(4);
});

test('the check runs when an agent finishes, but only where there is a window', async () => {
  const { world, client, worktree, agentIn, watchChecks } = await startProject({
    check: GATED,
    script: [{ text: 'Done' }, { text: 'Done' }],
  });
  letGo(world);
  const check = await watchChecks();
  await (await agentIn((await worktree('unseen')).folder)).run('Go');
  await client.subscribe('overview', {}, () => {});
  await (await agentIn((await worktree('seen')).folder)).run('Go');
  await check('seen').toMatchObject({ state: 'idle', latest: { passed: true } });
  expect(starts(world)).toBe(1);
});
