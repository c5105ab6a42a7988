import { expect, onTestFinished, test } from 'vitest';
import { GUEST_COMMANDS } from '../../../main/features/sharing/guest-commands';
import { GUEST_TOPICS } from '../../../main/features/sharing/guest-topics';
import { cast, task } from '../subagents/cast';
import { Agent, startAgent } from '../../support/agent';
import { eventsOf, guestOf } from '../../support/guests';
import { startProject } from '../../support/worktrees';
import { calls, jsonLines, says } from '../../support/world';
import { add, cast as castTeam, CREATE, does } from '../teams/support';

const VIEWER = `changes changes/diff changes/images check/output checks conflicts images/named landings overview presence review
  session session/figures session/image session/page sharing/welcome teams terminals/shared worktrees`;
const REVIEWER = `${VIEWER} comments/add comments/begin comments/delete comments/resolve proposal/add
  proposal/drop proposals review/signOff`;
const DRIVER = `${REVIEWER} agentQuestion/answer approval/answer comments/send queue/take session/continue session/send
  session/stop subagent/background subagent/message subagent/stop`;
const namesIn = (list) => list.split(/\s+/).sort();

/** The error, or `undefined` if it went through. */
function attempt(client, name, params) {
  const tried =
    name in client.routes.commands
      ? client.call(name, params)
      : client.subscribe(name, params, () => {}).then((stop) => stop());
  return tried.then(
    () => undefined,
    (error) => error,
  );
}

test('each role may use just these, of the whole contract', async () => {
  const agent = await startAgent({ git: false });
  const contract = { ...agent.client.routes.commands, ...agent.client.routes.topics };
  for (const [role, list] of Object.entries({
    viewer: VIEWER,
    reviewer: REVIEWER,
    driver: DRIVER,
  })) {
    const guest = await guestOf(agent, role);
    const open = [];
    for (const name of Object.keys(contract))
      if ((await attempt(guest, name, null)).code !== 'forbidden') open.push(name);
    expect(open.sort()).toEqual(namesIn(list));
    expect((await guest.call('sharing/welcome', {})).allowed.sort()).toEqual(namesIn(list));
  }
  const belowOwner = Object.keys(contract).filter(
    (name) => contract[name].definition.role !== 'owner',
  );
  expect(belowOwner.sort()).toEqual(Object.keys({ ...GUEST_COMMANDS, ...GUEST_TOPICS }).sort());
});

test('a low role in the contract opens nothing without a scope, nor to a guest without one', async () => {
  const agent = await startAgent({ git: false });
  const { definition } = agent.client.routes.commands['folder/list'];
  definition.role = 'viewer';
  onTestFinished(() => void (definition.role = 'owner'));
  const guest = await guestOf(agent, 'driver');
  await expect(guest.call('folder/list', {})).rejects.toThrow('A driver may not use folder/list');
  const uninvited = agent.engine.connect({ role: 'driver', name: 'Kim' });
  expect((await attempt(uninvited, 'overview', {})).code).toBe('forbidden');
});

test('nothing that is open to guests reaches another project, or another agent', async () => {
  const agent = await startAgent({ git: false, files: { '../other/a.txt': '' } });
  const { world, engine } = agent;
  const sibling = await Agent.open(world, engine);
  const stranger = await Agent.open(world, engine, { folder: world.path('../other'), focus: true });
  const ofAgent = await guestOf(agent, 'driver', { scope: { sessionId: agent.id } });
  const ofProject = await guestOf(agent, 'driver');
  const values = {
    ...{ folder: world.path('../other'), scope: 'session', line: 1, index: 0, number: 1 },
    ...{ decision: 'allow', resolved: true, signed: true },
  };
  const unscoped = [];
  for (const name of namesIn(DRIVER)) {
    const { commands, topics } = agent.client.routes;
    const { shape } = (commands[name] ?? topics[name]).definition.params;
    if (!shape.sessionId && !shape.folder) {
      unscoped.push(name);
      continue;
    }
    const required = Object.keys(shape).filter((key) => !shape[key].safeParse(undefined).success);
    for (const [guest, sessionId] of [
      [ofProject, stranger.id],
      [ofProject, `${stranger.id}.1`],
      [ofProject, 'absent'],
      [ofAgent, sibling.id],
      [ofAgent, `${sibling.id}.1`],
    ]) {
      const params = required.map((key) => [key, { ...values, sessionId }[key] ?? 'x']);
      const error = await attempt(guest, name, Object.fromEntries(params));
      expect([name, error?.message]).toEqual([name, 'Your invitation does not cover that.']);
    }
  }
  expect(unscoped).toEqual([
    'overview',
    'presence',
    'proposal/drop',
    'proposals',
    'sharing/welcome',
  ]);

  await eventsOf(ofProject, 'session', { sessionId: sibling.id });
  const heard = (guest) => Promise.all(['overview', 'presence'].map((it) => eventsOf(guest, it)));
  const [byAgent, byProject] = [await heard(ofAgent), await heard(ofProject)];
  for (const each of [stranger, sibling]) await each.run('Secret plans');
  await stranger.call('history/delete');
  await agent.run('Shared work');
  await expect.poll(() => JSON.stringify(byAgent)).toContain('Shared work');
  await expect.poll(() => JSON.stringify(byProject)).toContain('Shared work');
  expect(JSON.stringify(byAgent)).not.toMatch(new RegExp(`${sibling.id}|Secret|other`));
  expect(JSON.stringify(byProject)).not.toMatch(new RegExp(`${stranger.id}|other`));
  expect(JSON.stringify(byProject)).toContain(sibling.id);
});

test("one agent's guest gets its subagents and its worktree, and no other", async () => {
  const { script } = cast({ Go: [task('Dig')], Dig: [says('Found it.')] });
  const project = await startProject({ script, worktree: { check: 'true' } });
  const [own, other] = [await project.make('own'), await project.make('rival')];
  for (const each of [own, other]) each.write('a.txt', each.name);
  const agent = await own.agent();
  await agent.run('Go');
  const guest = await guestOf(agent, 'viewer', { scope: { sessionId: agent.id } });
  const [{ page }] = await eventsOf(guest, 'session', { sessionId: `${agent.id}.1` });
  expect(page.rows.at(-1).text).toBe('Found it.');
  const folder = project.world.project;
  expect((await project.call('conflicts/list')).conflicts).toHaveLength(1);
  const heard = await Promise.all(
    ['worktrees', 'checks', 'conflicts'].map((name) => eventsOf(guest, name, { folder })),
  );
  await expect.poll(() => heard[1].at(-1).checks).toMatchObject([{ name: 'own' }]);
  expect(heard[0].at(-1).worktrees).toMatchObject([{ name: 'own' }]);
  expect(JSON.stringify(heard)).not.toContain('rival');
  expect((await attempt(guest, 'check/output', { folder, name: 'rival' })).code).toBe('forbidden');
});

test("a lead's guest neither sees nor answers what a member asks", async () => {
  const script = castTeam({
    lead: [CREATE, does(add('ada'))],
    ada: [calls('bash', { command: 'touch made' })],
  });
  const lead = await startAgent({ script, settings: { permissions: { ask: ['bash'] } } });
  await lead.send('/team start Open the shop');
  const { id: approvalId, asker } = await lead.approval();
  const guest = await guestOf(lead, 'driver', { scope: { sessionId: lead.id } });
  const [{ state }] = await eventsOf(guest, 'session', { sessionId: lead.id });
  const [{ teams }] = await eventsOf(guest, 'teams', { folder: lead.world.project });
  expect([state.approvals, teams]).toEqual([[], []]);
  const answer = { sessionId: lead.id, approvalId, decision: 'allow' };
  await expect(guest.call('approval/answer', answer)).rejects.toThrow('Another agent');

  const { sessionId } = asker;
  const ofMember = await guestOf(lead, 'driver', { scope: { sessionId } });
  const events = await eventsOf(ofMember, 'session', { sessionId });
  await ofMember.call('approval/answer', { ...answer, sessionId });
  expect(
    await eventsOf(await guestOf(lead, 'viewer'), 'teams', { folder: lead.world.project }),
  ).toMatchObject([{ teams: [{ name: 'shop' }] }]);
  await expect
    .poll(() => events.flatMap(({ rows = [] }) => rows).find(({ kind }) => kind === 'answer'))
    .toMatchObject({ author: 'guest:Kim', allowed: true });
});

test("a driver's words are only words, and are logged as theirs", async () => {
  const agent = await startAgent({
    git: false,
    mode: 'review',
    files: { 'notes.txt': 'FILE-BODY' },
  });
  const driver = await guestOf(agent, 'driver', { name: 'owner' });
  const sessionId = agent.id;
  for (const text of ['/mode auto', '/permissions allow bash'])
    await expect(driver.call('session/send', { sessionId, text })).rejects.toThrow(
      'Only the owner',
    );
  const order = { sessionId, number: 1, text: '/skill:ship' };
  await expect(driver.call('subagent/message', order)).rejects.toThrow('Only the owner');
  for (const text of ['/ship.it now', 'See @notes.txt', '!touch made']) {
    await driver.call('session/send', { sessionId, text });
    await agent.ended();
  }
  expect(JSON.stringify(agent.requests.at(-1).body)).not.toMatch(/FILE-BODY/);
  expect([agent.state.mode, agent.world.has('made')]).toEqual(['review', false]);
  // The space keeps hooks from taking it for a command.
  expect(agent.rows[0]).toMatchObject({ text: ' /ship.it now', author: 'guest:owner' });

  await agent.run('See @notes.txt');
  expect(JSON.stringify(agent.requests.at(-1).body)).toMatch(/FILE-BODY/);
});

test('a driver allows only what stays inside, and the first answer wins', async () => {
  const beyond = [
    calls('bash', { command: 'touch out', unsandboxed: true }),
    calls('read', { path: '../.gitconfig' }),
    calls('write', { path: '.coppice/config.json', content: '{}' }),
    calls('bash', { command: 'echo {} > .coppice/config.json' }),
    calls('write', { path: '.env', content: 'A=1' }),
  ];
  const agent = await startAgent({
    git: false,
    mode: 'review',
    script: [...beyond, calls('bash', { command: 'touch made' })],
    settings: { permissions: { deny: ['read(.env)'] }, plugins: { disabled: ['guards'] } },
  });
  const driver = await guestOf(agent, 'driver');
  const answer = async (decision, approvalId) =>
    driver.call('approval/answer', { sessionId: agent.id, approvalId, decision });
  await agent.send('Go');
  for (let count = 0; count < beyond.length; count++) {
    const { id } = await agent.approval();
    await expect(answer('allow', id)).rejects.toThrow('Only the owner may allow this');
    await answer('deny', id);
  }
  const { id: approvalId } = await agent.approval();
  for (const decision of ['always', 'unattended'])
    await expect(answer(decision, approvalId)).rejects.toThrow('Only the owner may answer');
  await answer('allow', approvalId);
  await expect(agent.call('approval/answer', { approvalId, decision: 'deny' })).rejects.toThrow(
    'It was allowed by Kim (guest).',
  );
  await agent.ended();
  expect(['made', 'out', '.env'].map((path) => agent.world.has(path))).toEqual([
    true,
    false,
    false,
  ]);
  const log = jsonLines(agent.world.read(`../${agent.state.path.slice(agent.world.root.length)}`));
  expect(log.findLast(({ type }) => type === 'approval')).toMatchObject({ author: 'guest:Kim' });
  expect(agent.rows.findLast(({ kind }) => kind === 'answer')).toMatchObject({ allowed: true });
});

test("a driver takes back their own waiting messages, and leaves the owner's", async () => {
  const agent = await startAgent({ git: false, script: [{ hang: true }] });
  const driver = await guestOf(agent, 'driver');
  const sessionId = agent.id;
  await agent.send('Go');
  await expect.poll(() => agent.requests).toHaveLength(1);
  await agent.send('From the owner');
  await driver.call('session/send', { sessionId, text: 'From Kim' });
  const messageId = agent.state.queue[0].id;
  expect((await attempt(driver, 'queue/take', { sessionId, messageId })).code).toBe('not_found');
  expect(await driver.call('session/stop', { sessionId })).toMatchObject([{ text: 'From Kim' }]);
  expect(agent.state.queue).toMatchObject([{ text: 'From the owner' }]);
});

test('a reviewer comments, signs off and proposes, and the owner decides what the agent gets', async () => {
  const agent = await startAgent({ files: { 'a.txt': 'one\n', 'b.txt': 'B-BODY\n' } });
  const sessionId = agent.id;
  const [kim, lee] = [
    await guestOf(agent, 'reviewer'),
    await guestOf(agent, 'reviewer', { name: 'Lee' }),
  ];
  const call = (guest, name, params) => guest.call(name, { sessionId, ...params });
  agent.world.write('a.txt', 'two\n');
  const review = await eventsOf(lee, 'review', { sessionId });
  const spot = { path: 'a.txt', line: 1, quote: 'two' };
  await expect(call(kim, 'comments/begin', { ...spot, path: 'b.txt' })).rejects.toThrow(
    'no changes',
  );
  const { threadId } = await call(kim, 'comments/begin', spot);
  await call(kim, 'comments/add', { threadId, text: 'As in @b.txt' });
  await expect(call(lee, 'comments/delete', { threadId })).rejects.toThrow('only your own');
  await call(kim, 'review/signOff', { signed: true });
  await expect
    .poll(() => review.at(-1).signOffs)
    .toMatchObject([{ author: 'guest:Kim', isStale: false }]);
  agent.world.write('a.txt', 'two\nthree\n');
  await expect.poll(() => review.at(-1).signOffs).toMatchObject([{ isStale: true }]);

  for (const text of ['Add a test', 'Rewrite it']) await call(kim, 'proposal/add', { text });
  const [waiting, own] = [
    await eventsOf(agent.client, 'proposals'),
    await eventsOf(kim, 'proposals'),
  ];
  const [first, second] = waiting[0].proposals.map(({ id }) => ({ proposalId: id }));
  expect(await eventsOf(lee, 'proposals')).toMatchObject([{ proposals: [] }]);
  await expect(lee.call('proposal/drop', first)).rejects.toThrow('no longer waits');
  expect(agent.requests).toEqual([]);
  await agent.client.call('proposal/drop', second);
  await agent.client.call('proposal/pass', first);
  await expect(agent.client.call('proposal/pass', first)).rejects.toThrow('no longer waits');
  await agent.ended();
  expect(agent.rows[0]).toMatchObject({ text: 'Add a test', author: 'guest:Kim' });
  expect(waiting.at(-1).proposals).toEqual([]);
  expect(own.at(-1).proposals).toMatchObject([{ text: 'Rewrite it', isDropped: true }]);

  await agent.call('comments/send');
  await agent.ended();
  expect(agent.requests.at(-1).userTexts.at(-1)).toContain('Kim (guest): As in');
  expect(JSON.stringify(agent.requests.at(-1).body)).not.toContain('B-BODY');
});
