import { expect, test } from 'vitest';
import { Agent, startEngine } from '../../support/agent';
import { says } from '../../support/world';
import { lines, put, startProject } from './repository';

const warningsIn = (request) => request.userTexts.join('\n').match(/will conflict with.*\n- .*/g);

test('an agent is told of each conflict once, also across a restart', async () => {
  const files = { 'a.txt': lines(), 'b.txt': lines() };
  const project = await startProject(files, { script: () => says('Done') });
  const { world } = project;
  const folder = await project.worktree('one', { 'a.txt': lines({ 5: 'one' }) });
  await project.worktree('two', { 'a.txt': lines({ 5: 'two' }) });
  const runUntilTold = (agent, amount) =>
    expect
      .poll(async () => {
        await agent.run('Go');
        return warningsIn(agent.requests.at(-1));
      })
      .toHaveLength(amount);
  const agent = await Agent.open(world, project.engine, { folder });
  await runUntilTold(agent, 1);
  await project.engine.close();

  put(folder, { 'a.txt': lines({ 5: 'again' }), 'b.txt': lines({ 9: 'one' }) });
  project.advance({ 'b.txt': lines({ 9: 'base' }) });
  const resumed = await Agent.open(world, await startEngine(world), { folder, resume: agent.id });
  await runUntilTold(resumed, 2);
  await resumed.run('Go');
  expect(warningsIn(resumed.requests.at(-1))).toEqual([
    'will conflict with those of another agent ("two", in the worktree two) in:\n- a.txt, near line 5',
    'will conflict with the base branch main in:\n- b.txt, near line 9',
  ]);
});

test('a working agent hears of a conflict that arises, with nobody watching', async () => {
  const held = Promise.withResolvers();
  const script = (_request, index) => (index === 0 ? held.promise : says('Noted'));
  const project = await startProject(undefined, { script });
  const folder = await project.worktree('one', { 'a.txt': lines({ 5: 'one' }) });
  const two = await project.worktree('two');
  const agent = await Agent.open(project.world, project.engine, { folder });
  await agent.send('Go');
  await expect.poll(() => agent.requests).toHaveLength(1);
  put(two, { 'a.txt': lines({ 5: 'two' }) });
  const session = await project.engine.host.api.sessions.get(agent.id);
  await expect.poll(() => session.inbox.notes).toHaveLength(1);
  held.resolve(says('Done'));
  await agent.ended();
  expect(warningsIn(agent.requests[1])).toHaveLength(1);
});
