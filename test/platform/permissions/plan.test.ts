import { expect, test } from 'vitest';
import { createWorld, startAgent } from '../../support/agent';
import { calls, says } from '../../support/world';

const READ = calls('read', { path: 'a.txt' });
const WRITE = calls('write', { path: 'b.txt', content: 'b' });
const proposes = (plan) => says(`<proposed_plan>\n${plan}\n</proposed_plan>`);
const files = { 'a.txt': 'a' };

test('the reminder is full on every fourth request, and the prefix never changes', async () => {
  const script = [says('Hello'), ...Array(5).fill(READ), says('1. Write b'), WRITE];
  const agent = await startAgent({ files, script });
  await agent.run('Hi');
  await agent.run('/plan Add b');
  await agent.run('/do');
  const notes = agent.requests
    .at(-1)
    .userTexts.join()
    .match(/(?<=<note>)(?!Your situation)(\w+ ){3}\w+/g);
  const [full, short] = ['Plan mode is on', 'Still in plan mode'];
  expect(notes).toEqual([full, short, short, short, full, short, 'Plan mode is over']);
  const prefixes = agent.requests.map(({ system, toolNames }) => `${system} ${toolNames}`);
  expect(new Set(prefixes).size).toBe(1);
  expect(JSON.stringify(agent.rows)).not.toContain(short);
  expect([agent.state.mode, agent.world.has('b.txt')]).toEqual(['auto', true]);
});

test('plan mode reads and searches, and refuses the rest without asking', async () => {
  const script = [
    READ,
    calls('bash', { command: 'ls' }),
    WRITE,
    calls('bash', { command: 'touch c' }),
  ];
  const settings = { permissions: { allow: ['*'] } };
  const agent = await startAgent({ mode: 'plan', files, script, settings });
  await agent.run('Go');
  const refusal = expect.stringContaining('Plan mode only reads');
  expect(agent.world.results).toEqual([expect.stringContaining('a'), 'a.txt', refusal, refusal]);
  expect(agent.world.git('status', '--porcelain')).toBe('');
});

test('an edited plan reaches the model, in the mode from before', async () => {
  const agent = await startAgent({ mode: 'review', script: [proposes('1. Write b')] });
  await agent.call('session/choose', { choices: { mode: 'plan' } });
  await agent.run('Add b');
  expect(await agent.call('plan/get')).toEqual({ text: '1. Write b', mode: 'review' });
  await expect(agent.call('plan/accept', { text: ' ' })).rejects.toThrow('empty');
  await agent.call('plan/accept', { text: '1. Write c' });
  await agent.ended();
  expect(agent.requests[1].userTexts.join()).toContain('1. Write c');
  expect([agent.state.mode, await agent.call('plan/get')]).toEqual(['review', null]);
});

test('a reply from before plan mode is no plan', async () => {
  const agent = await startAgent({ script: [says('Hello')] });
  await agent.run('Hi');
  await agent.send('/plan');
  await expect(agent.send('/do')).rejects.toThrow('no plan');
  expect(agent.state.mode).toBe('plan');
});

test('headless, one run plans and the next carries it out', async () => {
  const world = await createWorld({ script: [WRITE, proposes('1. Write b'), WRITE] });
  expect((await world.run(['-p', '/plan Add b'])).stdout).toBe('1. Write b\n');
  expect(world.has('b.txt')).toBe(false);
  await world.run(['-c', '-p', '/do']);
  expect(world.has('b.txt')).toBe(true);
});

test.each([
  ['Which database do you use?', undefined],
  ['Tell me which to use:\n1. Postgres\n2. SQLite', undefined],
  ['I will write a <proposed_plan> once I know the port.', undefined],
  ['<proposed_plan>\nWhy? Write b.\n</proposed_plan>', 'Why? Write b.'],
  ['I have read it.\n\n<proposed_plan>\n1. Write b', 'I have read it.\n\n1. Write b'],
])('%j is offered as the plan %j', async (reply, plan) => {
  const agent = await startAgent({ mode: 'plan', script: [proposes('1. Guess'), says(reply)] });
  await agent.run('Add b');
  await agent.run('No');
  expect((await agent.call('plan/get'))?.text).toBe(plan);
  expect(agent.rows.at(-1).text).toBe(plan ?? reply);
  const standings = await agent.client.call('board/standings', { folder: agent.world.project });
  expect(standings[agent.id].state).toBe(plan ? 'plan' : 'question');
});
