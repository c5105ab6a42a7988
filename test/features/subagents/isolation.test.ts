import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandboxWorks } from '../../support/sandbox-works';
import { calls } from '../../support/world';
import { resultsOf, sent, startCast, task } from './support';

const isolated = task('Child', { isolation: 'worktree' });
const write = calls('write', { path: 'new.txt', content: 'x' });

test('an unchanged worktree goes, and one with work stays and lands', async () => {
  const agent = await startCast(
    {
      Lead: [isolated, calls('task_control', { action: 'message', task: 1, text: 'Write, Child' })],
      Child: [{ text: 'Nothing to do.' }, write],
    },
    { git: true, files: { 'a.txt': 'a\n' }, settings: { subagents: { background: false } } },
  );
  const { world, played, client } = agent;
  await agent.run('Lead');
  const [kept, ...others] = await client.call('worktree/list', { folder: world.project });
  const [first, second] = resultsOf(played.Lead);
  expect([first.includes('worktree'), others, world.has('new.txt')]).toEqual([false, [], false]);
  expect(second).toContain(`${kept.folder}, on the branch ${kept.branch}`);
  expect(sent(played.Child[1])).toContain(`under ${world.project} that you are given`);
  expect(readFileSync(join(kept.path, 'new.txt'), 'utf8')).toBe('x');
  expect(await client.call('session/list', { folder: world.project })).toContainEqual(
    expect.objectContaining({
      id: agent.state.subagents[0].copyId,
      cwd: kept.folder,
      title: 'Child',
    }),
  );

  await client.call('landing/land', { folder: world.project, names: [kept.name] });
  await expect.poll(() => existsSync(world.path('new.txt'))).toBe(true);
});

test('isolation counts as an edit, also where the role asks for it', async () => {
  const files = { '.coppice/agents/apart.md': '---\ndescription: x\nisolation: worktree\n---\n' };
  const parts = () => ({ Lead: [task('Child', { agent: 'apart' })] });
  const planning = await startCast(parts(), { mode: 'plan', files });
  await planning.run('Lead');
  expect(resultsOf(planning.played.Lead)[0]).toContain('Plan mode only reads');

  const reviewing = await startCast(parts(), { mode: 'review', files });
  await reviewing.send('Lead');
  await reviewing.answer('allow');
  await reviewing.ended();
  expect(resultsOf(reviewing.played.Lead)[0]).toMatch(/failed.*not in a git repository/);
  expect(reviewing.requests).toHaveLength(2);
});

test.skipIf(!sandboxWorks)("the set-up of an agent's worktree runs in the sandbox", async () => {
  const settings = { sandbox: {}, worktree: { setup: 'touch inside ~/outside; true' } };
  const agent = await startCast({ Lead: [isolated], Child: [write] }, { git: true, settings });
  const { world, client } = agent;
  await agent.run('Lead');
  const [kept] = await client.call('worktree/list', { folder: world.project });
  expect([existsSync(join(kept.path, 'inside')), world.has('../outside')]).toEqual([true, false]);

  await client.call('worktree/create', { folder: world.project, name: 'by-hand' });
  await expect.poll(() => world.has('../outside')).toBe(true);
});
