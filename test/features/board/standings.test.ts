// The standings that watchers are told, step by step, on the real engine.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent } from '../../support/agent';
import { calls, says } from '../../support/world';
import { connect, startProject } from './support';

const bash = (command) => calls('bash', { command });
/** The set-up waits until the test writes `../go`, and passes once there is `../mended`. */
const SETUP = 'until [ -e "$HOME/go" ]; do sleep 0.05; done; echo no tsc; test -e "$HOME/mended"';

async function follow({ client, call }) {
  await call('project/add');
  const [latest, told] = [new Map(), []];
  await client.subscribe('overview', {}, ({ sessions = [] }) => {
    for (const each of sessions) {
      latest.set(each.id, each);
      if (each.title) told.push(each.standing);
    }
  });
  return {
    told,
    of: ({ id }) => latest.get(id),
    reaches: ({ id }, label) => expect.poll(() => latest.get(id)?.standing.label).toBe(label),
    /** The columns that were passed through since the last call. */
    path: () =>
      told
        .splice(0)
        .map(({ column }) => column)
        .filter((each, at, all) => each && each !== all[at - 1]),
  };
}

async function restart({ engine, world }) {
  await engine.close();
  const project = await connect(world);
  return { project, board: await follow(project) };
}

test('a first message outlasts a quit during its set-up, and a set-up that fails', async () => {
  const first = await startProject({
    settings: { worktree: { setup: SETUP } },
    script: [says('Done.')],
  });
  const { world } = first;
  const before = await follow(first);
  const agent = await first.agentIn((await first.call('worktree/create', { name: 'one' })).folder);
  await agent.send('Keep me');
  await before.reaches(agent, 'Setting up its worktree');

  let { project, board } = await restart(first);
  await board.reaches(agent, 'Set-up was cut short');
  world.write('../go', '');
  await expect(project.client.call('session/setUp', { sessionId: agent.id })).rejects.toThrow(
    'no tsc',
  );
  await board.reaches(agent, 'Set-up failed');

  ({ project, board } = await restart(project));
  await board.reaches(agent, 'Set-up failed');
  expect(board.of(agent)).toMatchObject({
    title: 'Keep me',
    standing: { card: 'own', next: 'set_up' },
  });
  expect(world.model.requests).toEqual([]);
  world.write('../mended', '');
  await project.client.call('session/setUp', { sessionId: agent.id });
  await board.reaches(agent, 'Done');
  expect(board.path()).toEqual(['needs_you', 'working', 'ready']);
  expect(world.model.requests.map(({ userTexts }) => userTexts[0])).toEqual(['Keep me']);
});

test('a set-up that has failed before the first message comes holds it back too', async () => {
  const project = await startProject({
    settings: { worktree: { setup: 'exit 3' } },
    script: [says('Done.')],
  });
  const board = await follow(project);
  const { folder } = await project.call('worktree/create', { name: 'one' });
  await expect.poll(() => project.call('worktree/list')).toMatchObject([{ state: 'failed' }]);
  const agent = await project.agentIn(folder);
  await agent.send('Keep me');
  await board.reaches(agent, 'Set-up failed');
  await expect(agent.call('session/setUp')).rejects.toThrow('could not be set up');
  await board.reaches(agent, 'Set-up failed');
  expect(agent.requests).toEqual([]);
  await agent.call('session/continue');
  await board.reaches(agent, 'Done');
});

test('a turn that fails says so at once, while the check of the turn before goes on', async () => {
  const project = await startProject({
    check: 'sleep 600',
    script: [says('Done.'), { status: 401 }],
  });
  const board = await follow(project);
  const agent = await project.agentIn((await project.worktree('one')).folder);
  await agent.run('Go');
  await board.reaches(agent, 'Checking');
  await agent.run('More');
  await board.reaches(agent, 'Failed');
});

test("a member's work has landed once its lead's has, whatever the lead does next", async () => {
  const project = await startProject({ script: () => says('Done.') });
  const { call } = project;
  const board = await follow(project);
  const lead = await project.worktree('lead');
  const { folder } = await call('worktree/create', { name: 'member', base: lead.branch });
  const [leader, member] = [await project.agentIn(lead.folder), await project.agentIn(folder)];
  for (const agent of [leader, member]) await agent.run('Go');
  writeFileSync(join(folder, 'b.txt'), 'member\n');
  await call('landing/land', { names: ['member'] });
  await board.reaches(member, `Waits to land with ${lead.branch}`);
  await call('landing/land', { names: ['lead'] });
  await board.reaches(leader, 'Landed on main');
  writeFileSync(join(lead.folder, 'c.txt'), 'more\n');
  await board.reaches(leader, 'Done');
  expect(board.of(member).standing.label).toBe('Landed on main');
});

test('a message that is taken back during the set-up starts no turn', async () => {
  const project = await startProject({ settings: { worktree: { setup: SETUP } } });
  const agent = await project.agentIn(
    (await project.call('worktree/create', { name: 'one' })).folder,
  );
  await agent.send('Not yet');
  expect(await agent.call('queue/take', { messageId: agent.state.queue[0].id })).toMatchObject({
    text: 'Not yet',
  });
  for (const name of ['mended', 'go']) project.world.write(`../${name}`, '');
  expect([await agent.ended(), agent.requests]).toEqual([{ cause: 'aborted' }, []]);
  await (await restart(project)).board.reaches(agent, 'Stopped');
});

test('work goes from a failed check to the base and back, with no false step between', async () => {
  const project = await startProject({
    check: 'grep -q good a.txt && test ! -e veto',
    script: [bash('echo bad > a.txt'), says('Done.'), bash('echo good > a.txt'), says('Mended.')],
  });
  const { world, call } = project;
  const board = await follow(project);
  const agent = await project.agentIn((await project.worktree('one')).folder);
  await agent.run('Go');
  await board.reaches(agent, 'Checks fail');
  await call('check/handBack', { name: 'one' });
  await board.reaches(agent, 'Checks pass');
  expect(agent.requests.at(-1).userTexts.at(-1)).toContain('fails on your work');
  expect(board.path()).toEqual(['working', 'needs_you', 'working', 'ready']);

  world.write('veto', '');
  world.git('add', 'veto');
  world.git('commit', '-qm', 'Veto');
  await call('landing/land', { names: ['one'] });
  await board.reaches(agent, 'Not landed: checks fail');
  world.git('reset', '-q', '--hard', 'HEAD^');
  board.path();
  await call('landing/land', { names: ['one'] });
  await board.reaches(agent, 'Landed on main');
  expect(board.path().slice(-2)).toEqual(['working', 'landed']);
  expect(board.of(agent).standing.lines).toEqual({ files: 1, added: 1, removed: 1 });
  const { stdout } = await world.run(['sessions', 'list']);
  expect(stdout).toMatch(/Go {2}\(Landed on main\)\n$/);
});

test('markers that the user means to resolve need the user until they are gone', async () => {
  const project = await startProject({ script: [bash('echo theirs > a.txt'), says('Done.')] });
  const { world, call } = project;
  const board = await follow(project);
  const { folder } = await project.worktree('one');
  const agent = await project.agentIn(folder);
  await agent.run('Go');
  world.write('a.txt', 'mine\n');
  world.git('commit', '-qam', 'Mine');
  await call('landing/land', { names: ['one'] });
  await board.reaches(agent, 'Conflicts with main');
  await call('landing/update', { name: 'one', withMarkers: true });
  await board.reaches(agent, 'Has conflicts to resolve');
  expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toContain('<<<<<<<');
  writeFileSync(join(folder, 'a.txt'), 'both\n');
  await board.reaches(agent, 'Done');
});

test('an agent whose repository is gone stays on the board', async () => {
  const first = await startProject({ script: [says('Done.')] });
  await follow(first);
  const agent = await first.agentIn((await first.worktree('one')).folder);
  await agent.run('Go');
  await first.engine.close();
  renameSync(first.world.path('.git'), first.world.path('../moved.git'));
  const { client } = await connect(first.world);
  let standing;
  await client.subscribe(
    'overview',
    {},
    ({ sessions = [] }) =>
      (standing = sessions.find(({ id }) => id === agent.id)?.standing ?? standing),
  );
  await expect
    .poll(() => standing)
    .toMatchObject({ label: 'Its repository cannot be read', card: 'own' });
});

test('a budget pauses, and does not fail', async () => {
  const project = await startProject({
    settings: {
      budget: { perRun: 0.01 },
      modelOverrides: { 'test/scripted': { price: { input: 1000, output: 1000 } } },
    },
    script: [{ ...bash('true'), usage: { input: 100, output: 20 } }],
  });
  const board = await follow(project);
  const agent = await project.agentIn(project.world.project);
  await agent.run('Go');
  expect(board.of(agent)).toMatchObject({
    problem: expect.stringContaining('budget'),
    standing: { label: 'Paused', next: 'continue' },
  });
});

test('a model server that is down needs the user, also during the tries', async () => {
  const project = await startProject();
  const board = await follow(project);
  const agent = await project.agentIn(project.world.project);
  await project.world.model.close();
  await agent.send('Go');
  await expect.poll(() => agent.state.retry?.attempt).toBeGreaterThan(1);
  expect(board.of(agent).standing.label).toBe('Cannot reach its model');
  expect(board.path()).toEqual(['working', 'needs_you']);
  await agent.call('session/stop');
  expect(board.of(agent).problem).toBe(null);
});

test("a subagent's model server that is down needs the user too", async () => {
  const task = { description: 'Look', prompt: 'Dig', agent: 'explore' };
  const project = await startProject({ script: [calls('task', task), { hang: true }] });
  const board = await follow(project);
  const agent = await project.agentIn(project.world.project);
  await agent.send('Go');
  await expect.poll(() => agent.requests).toHaveLength(2);
  await project.world.model.close();
  await board.reaches(agent, 'Cannot reach its model');
});

test('a race whose set-up a quit has cut short is not at work', async () => {
  const first = await startProject({ settings: { worktree: { setup: SETUP } } });
  const models = ['test/scripted', 'test/scripted'];
  const { id: raceId } = await first.call('race/start', { prompt: 'Count', models });
  const { project } = await restart(first);
  expect((await project.call('race/result', { raceId })).finished).toBe(true);
});

test('a lead whose subagent a restart cut off is interrupted, until it has gone on', async () => {
  const script = ({ userTexts, toolResults }) => {
    if (userTexts.some((text) => text.includes('Dig'))) return { hang: true };
    const task = { description: 'Look', prompt: 'Dig', agent: 'explore', background: true };
    return toolResults.length > 0 ? says('Delegated.') : calls('task', task);
  };
  const first = await startProject({ script });
  const before = await follow(first);
  const agent = await first.agentIn(first.world.project);
  await agent.run('Go');
  await before.reaches(agent, 'Waiting for its subagents');
  await (await follow(await connect(first.world))).reaches(agent, 'Running elsewhere');

  const { project, board } = await restart(first);
  expect(board.of(agent)).toMatchObject({ canContinue: true, standing: { label: 'Interrupted' } });
  const resumed = await Agent.open(project.world, project.engine, { resume: agent.id });
  await resumed.call('session/continue');
  await resumed.ended();
  expect((await restart(project)).board.of(agent).standing.label).toBe('Done');
});

test("a race's attempts never have cards of their own, and its winner gets one", async () => {
  const project = await startProject({
    script: ({ toolResults }) => (toolResults.length > 0 ? says('Done') : bash('seq 3 > a.txt')),
  });
  const board = await follow(project);
  const models = ['test/scripted', 'test/scripted'];
  const { id: raceId } = await project.call('race/start', {
    prompt: 'Count',
    models,
    mode: 'auto',
  });
  const [best] = (await project.call('race/result', { raceId })).attempts;
  await board.reaches({ id: best.sessionId }, 'Done');
  expect(board.told.filter(({ card }) => card === 'own')).toEqual([]);
  await project.call('race/decide', { raceId, winner: best.name });
  await expect
    .poll(() => board.of({ id: best.sessionId }).standing)
    .toMatchObject({ card: 'own', column: 'landed' });
});
