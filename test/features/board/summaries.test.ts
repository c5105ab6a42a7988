import { expect, test } from 'vitest';
import { Connection } from '../../../main/engine/api/connection';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';
import { connect, startProject } from './support';

/** As the next process lists it, from the ends of its log. */
async function afterRestart({ engine, world, call }, sessionId) {
  await call('project/add');
  await engine.close();
  const next = await connect(world);
  let sessions;
  await next.client.subscribe('overview', {}, (event) => (sessions ??= event.sessions));
  return { next, summary: sessions.find(({ id }) => id === sessionId) };
}

test('an agent that a quit stopped is interrupted, and is told so when it goes on', async () => {
  const project = await startProject({ script: [{ hang: true }, says('Finished.')] });
  const agent = await project.agentIn(project.world.project);
  await agent.send('Go');
  await expect.poll(() => agent.requests).toHaveLength(1);
  const { next, summary } = await afterRestart(project, agent.id);
  expect(summary).toMatchObject({ status: 'interrupted', canContinue: true });

  const resumed = await Agent.open(next.world, next.engine, { resume: agent.id });
  expect(resumed.state.status).toBe('interrupted');
  await resumed.call('session/continue');
  await resumed.ended();
  expect(agent.requests[1].userTexts.at(-1)).toContain('Coppice was closed');
  expect((await afterRestart(next, agent.id)).summary).toMatchObject({ status: 'done' });
});

test('an agent that the user stopped stays stopped', async () => {
  const project = await startProject({ script: [{ hang: true }] });
  const agent = await project.agentIn(project.world.project);
  await agent.send('Go');
  await expect.poll(() => agent.requests).toHaveLength(1);
  await agent.call('session/stop');
  const { summary } = await afterRestart(project, agent.id);
  expect(summary).toMatchObject({ status: 'idle', canContinue: false });
});

test.for([
  [429, true],
  [402, true],
  [401, false],
])('after a %i, going on is worth it: %s', async ([status, canContinue]) => {
  const project = await startProject({
    script: [{ status, error: 'Not now' }],
    settings: { maxRetries: 0 },
  });
  const agent = await project.agentIn(project.world.project);
  await agent.run('Go');
  const { summary } = await afterRestart(project, agent.id);
  expect(summary).toMatchObject({ status: 'failed', canContinue });
  expect(summary.problem).toContain('Not now');
});

test('a plan still waits after a restart', async () => {
  const project = await startProject({
    script: [says('<proposed_plan>\n1. Do it\n</proposed_plan>')],
  });
  const agent = await Agent.open(project.world, project.engine, { choices: { mode: 'plan' } });
  await agent.run('Plan it');
  expect((await afterRestart(project, agent.id)).summary).toMatchObject({ hasPlan: true });
});

test("an agent's figures count its own lines, and not the user's", async () => {
  const { world, agentIn } = await startProject({
    script: [calls('bash', { command: 'seq 3 > a.txt' }), says('Done')],
    settings: { modelOverrides: { 'test/scripted': { price: { input: 2, output: 10 } } } },
  });
  world.write('mine.txt', 'mine\n');
  const agent = await agentIn(world.project);
  await agent.run('Go');
  const { cost, lines } = await agent.call('session/figures');
  const { input, output } = agent.state.usage;
  expect(cost).toBeCloseTo((input * 2 + output * 10) / 1e6, 9);
  expect(cost).toBeGreaterThan(0);
  expect(lines).toEqual({ files: 1, added: 3, removed: 1 });
});

test('a client has subscriptions enough for the worktrees of fifty projects', async () => {
  const engine = await startEngine(await createWorld({ git: false }));
  const answers = new Map();
  const connection = new Connection(engine.connect(), ({ id, type }) => answers.set(id, type));
  for (let id = 0; id < 250; id++)
    connection.receive({ type: 'subscribe', id, name: 'overview', params: {} });
  await expect.poll(() => answers.size).toBe(250);
  connection.close();
  expect(new Set(answers.values())).toEqual(new Set(['event']));
});
