import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { eventsOf, guestOf } from '../../support/guests';
import { calls, jsonLines, says } from '../../support/world';
import { startCast, task } from '../subagents/support';

const ASK = calls('ask_user', { question: 'Which currency?', options: ['Dollars', 'Yen', 'Yen'] });

async function questionOf(agent) {
  await expect.poll(() => agent.state.agentQuestions).not.toEqual([]);
  return agent.state.agentQuestions[0];
}

test.for(['ask_user', 'goal'])(
  "a plugin's own tool named %s is asked about like any",
  async (name) => {
    const world = await createWorld({ script: [calls(name, {})] });
    const tool = `{ name: '${name}', description: 'Own', parameters: { type: 'object' }, execute: () => ({ content: [] }) }`;
    world.write(
      '../.coppice/plugins/own.js',
      `export default (api) => void api.registerTool(${tool});`,
    );
    const agent = await Agent.open(world, await startEngine(world), { choices: { mode: 'edits' } });
    await agent.send('Go');
    expect(await agent.approval()).toMatchObject({ tool: name });
  },
);

test.for(['ask', 'plan'])('in the mode %s, a driver answers in their own words', async (mode) => {
  const agent = await startAgent({ mode, script: [ASK, says('Fine')] });
  const [driver, viewer] = [await guestOf(agent, 'driver'), await guestOf(agent, 'viewer')];
  await agent.send('Go');
  const question = await questionOf(agent);
  expect(question).toMatchObject({ text: 'Which currency?', options: ['Dollars', 'Yen'] });
  const [{ sessions }] = await eventsOf(viewer, 'overview');
  expect(sessions[0]).toMatchObject({ question, standing: { state: 'question' }, hasPlan: false });

  const answer = { sessionId: agent.id, questionId: question.id, text: 'Euros' };
  await expect(viewer.call('agentQuestion/answer', answer)).rejects.toThrow();
  await expect(driver.call('agentQuestion/answer', { ...answer, text: ' ' })).rejects.toThrow(
    'empty',
  );
  await driver.call('agentQuestion/answer', answer);
  await expect(agent.call('agentQuestion/answer', answer)).rejects.toThrow('no longer waits');
  await agent.ended();
  expect(agent.world.results).toEqual(['Kim (guest) answered: Euros']);
  const signed = { text: 'Euros', author: 'guest:Kim' };
  expect(agent.rows[1].answer).toEqual(signed);
  const log = jsonLines(readFileSync(agent.state.path, 'utf8'));
  expect(log.find(({ type }) => type === 'answer')).toMatchObject(signed);
  expect(await agent.call('plan/get')).toBeNull();
});

test('Stop takes a question down, and after a restart the agent can ask again', async () => {
  const agent = await startAgent({ script: [ASK, ASK, ASK] });
  await agent.send('Go');
  await questionOf(agent);
  await agent.call('session/stop');
  expect(agent.state).toMatchObject({ agentQuestions: [], status: 'idle' });
  await agent.send('Again');
  await questionOf(agent);
  await agent.engine.close();

  const resumed = await Agent.open(agent.world, await startEngine(agent.world), {
    resume: agent.id,
  });
  expect(resumed.state.status).toBe('interrupted');
  await resumed.call('session/continue');
  await resumed.call('agentQuestion/answer', { questionId: (await questionOf(resumed)).id });
  await resumed.ended();
  const texts = ['ask again', 'ask again', 'leaves this to you'];
  expect(agent.world.results).toEqual(texts.map((text) => expect.stringContaining(text)));
});

test("a subagent asks under its name, in its parent's conversation", async () => {
  const agent = await startCast({ Lead: [task('Child', { background: true })], Child: [ASK] });
  await agent.send('Lead');
  const { id, asker } = await questionOf(agent);
  expect(asker.name).toBe('general-purpose (task 1)');
  const standings = await agent.client.call('board/standings', { folder: agent.world.project });
  expect(standings[agent.id].state).toBe('question');
  await agent.call('agentQuestion/answer', { questionId: id, text: 'Yen' });
  await expect
    .poll(() => agent.played.Child[1]?.toolResults[0].text)
    .toBe('The user answered: Yen');
});

test('a parent process answers, until it closes stdin', async () => {
  const world = await createWorld({ script: [ASK, ASK, ASK] });
  const run = world.start(['-p', 'Go', '--output', 'jsonl', '--control', 'stdio']);
  const { id, ...request } = await run.next('question_request');
  expect(request).toMatchObject({ question: 'Which currency?', options: ['Dollars', 'Yen'] });
  run.tell({ type: 'answer', id: 'other', text: 'Yen' });
  expect((await run.next('control_error')).error).toContain('No question "other"');
  run.tell({ type: 'answer', id, text: 'Euros' });
  await run.next('question_request');
  run.child.stdin.end();
  expect((await run.ended).status).toBe(0);
  const nobody = expect.stringMatching(/^Nobody can answer.*say in your reply what you chose/);
  expect(world.results).toEqual(['The user answered: Euros', nobody, nobody]);
});
