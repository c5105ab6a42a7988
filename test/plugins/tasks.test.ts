import { describe, expect, test } from 'vitest';
import { Agent, createWorld, startAgent, startEngine } from '../support/agent';
import { calls, says } from '../support/world';

const TODOS = [
  { content: 'Find the heron', status: 'completed' },
  { content: 'Feed the heron', status: 'in_progress' },
  { content: 'Ring the heron', status: 'pending' },
];
const LONG = says('Some words. '.repeat(500));
const write = (todos) => calls('todo_write', { todos });
const lastSent = (agent) => JSON.stringify(agent.requests.at(-1).body);
const goalNotes = (agent) => lastSent(agent).match(/(?<=The session's goal is )\w+/g);

async function reopened({ world, engine }) {
  await engine.close();
  return Agent.open(world, await startEngine(world), { latest: true });
}

describe('the checklist', () => {
  test.each(['plan', 'ask'])('reaches the pane and the board unasked in %s mode', async (mode) => {
    const agent = await startAgent({ mode, script: [write(TODOS)] });
    await agent.run('Go');
    expect(agent.state.checklist).toEqual(TODOS);
    const events = [];
    await agent.client.subscribe('overview', {}, (event) => events.push(event));
    expect(events[0].sessions[0].checklist).toEqual({
      done: 1,
      total: 3,
      current: 'Feed the heron',
    });
  });

  test('a bad list is refused with the reason, and leaves the last one', async () => {
    const bad = [
      [{ content: ' ', status: 'pending' }],
      [{ content: 'a', status: 'soon' }],
      Array(101).fill(TODOS[0]),
    ];
    const agent = await startAgent({ script: [TODOS, ...bad].map(write) });
    await agent.run('Go');
    expect(agent.world.results.slice(1)).toEqual(
      ['Step 1 must', 'Wrong arguments', 'at most 100'].map((text) =>
        expect.stringContaining(text),
      ),
    );
    expect(agent.state.checklist).toEqual(TODOS);
  });

  test('goes back with a rewind, and can be cleared', async () => {
    const agent = await startAgent({ script: [write(TODOS), says('Ok'), write(TODOS.slice(2))] });
    await agent.run('First');
    await agent.run('Second');
    const entryId = agent.rows.find(({ text }) => text === 'Second').id;
    await agent.call('restore/apply', { target: { type: 'rewind', entryId } });
    expect(agent.state.checklist).toEqual(TODOS);
    await agent.send('/todos clear');
    await expect.poll(() => agent.state.checklist).toEqual([]);
  });
});

test('the goal and the checklist survive a resume and a compaction', async () => {
  const first = await startAgent({ script: [write(TODOS), LONG, LONG] });
  await first.run('/goal Count all birds');
  const agent = await reopened(first);
  expect(agent.state).toMatchObject({ checklist: TODOS, goal: { text: 'Count all birds' } });
  await agent.run('More');
  await agent.run('/compact');
  await agent.run('And now');
  expect(lastSent(agent)).toContain('[x] Find the heron\\n[>] Feed the heron');
  expect(goalNotes(agent)).toEqual(['this']);
});

describe('the goal', () => {
  test('each change is told once, and only setting and resuming start a run', async () => {
    const agent = await startAgent();
    await expect(agent.send('/goal pause')).rejects.toThrow('no goal');
    const inputs = [
      '/goal Count birds',
      'a',
      '/goal pause',
      'b',
      '/goal resume',
      '/goal done',
      'c',
      '/goal clear',
      'd',
    ];
    for (const text of inputs) await agent.run(text);
    expect(agent.requests).toHaveLength(6);
    expect(goalNotes(agent)).toEqual(['this', 'paused', 'this', 'reached', 'withdrawn']);
    expect(agent.state.goal).toBeNull();
  });

  test('a pause reaches an agent that is at work', async () => {
    const script = [calls('write', { path: 'a', content: '' })];
    const agent = await startAgent({ mode: 'review', script });
    await agent.send('/goal Count birds');
    await agent.approval();
    await agent.send('/goal pause');
    await agent.answer('allow');
    await agent.ended();
    expect([agent.requests.length, goalNotes(agent)]).toEqual([2, ['this', 'paused']]);
  });

  test('it works in a chain of headless runs', async () => {
    const world = await createWorld();
    await world.run(['-p', '/goal Count birds']);
    await world.run(['-p', '/goal pause', '-c']);
    expect((await world.run(['-p', '/goal', '-c'])).stdout).toContain('Paused goal: Count birds');
  });
});

test('the agent sets and finishes the goal that the user sees, and is not asked about it', async () => {
  const script = [
    calls('goal', { action: 'done' }),
    calls('goal', { action: 'set' }),
    calls('goal', { action: 'set', text: 'Ship it' }),
    says('Set'),
    calls('goal', { action: 'done' }),
  ];
  const agent = await startAgent({ mode: 'ask', script });
  await agent.run('Go');
  expect(agent.world.results).toEqual([
    'This session has no goal.',
    expect.stringContaining('"text"'),
    'The goal is set.',
  ]);
  expect(JSON.stringify(await agent.send('/goal'))).toContain('Goal: Ship it');
  await agent.run('Finish');
  const offered = agent.requests.map(({ toolNames }) => toolNames.includes('goal'));
  expect([offered[0], offered.at(-1)]).toEqual([false, true]);
  expect(JSON.stringify(await agent.send('/goal'))).toContain('Finished goal: Ship it');
});
