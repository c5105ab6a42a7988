import { expect, test } from 'vitest';
import { cast, task } from '../subagents/cast';
import { Agent, createWorld, startAgent, startEngine } from '../../support/agent';
import { eventsOf, guestOf, invite } from '../../support/guests';
import { calls, says, TINY_PNG } from '../../support/world';

const KEY = 'sk-dummy-0123456789abcdefghijklmnopqrstuvwxyz';
const DENY = { permissions: { deny: ['read(secrets/**)'] } };

test('a read rule withholds a file wherever it shows, also in what came before the rule', async () => {
  const agent = await startAgent({
    files: {
      'secrets/old.txt': 'HIDDEN-1\n',
      'secrets/moved.txt': `${'HIDDEN-2\n'.repeat(9)}`,
      'secrets/logo.png': Buffer.from(TINY_PNG, 'base64'),
      'secrets/two.txt': 'HIDDEN-7: before\nHIDDEN-6\n',
      'open.txt': 'plain\n',
    },
    script: [
      calls('bash', { command: 'ln -s secrets/old.txt link; git mv secrets/moved.txt moved.txt' }),
      calls('read', { path: 'link' }),
      calls('read', { path: 'secrets/logo.png' }),
      calls('read', { path: 'secrets/old.txt' }),
      calls('edit', { path: 'secrets/old.txt', old_string: 'HIDDEN-1', new_string: 'HIDDEN-3' }),
      calls('bash', { command: 'cat secrets/old.txt' }),
      calls('bash', { command: 'echo HIDDEN-4 > secrets/new.txt' }),
      calls('grep', { pattern: 'N-[34]|plain' }),
      calls('bash', { command: 'git show HEAD:secrets/old.txt' }),
      calls('bash', { command: 'cp secrets/old.txt /dev/stdout | cat' }),
      calls('bash', { command: 'git diff | tail -n 4; git grep -h N-6 main' }),
      calls('read', { path: 'open.txt' }),
      calls('bash', { command: 'grep -r -B1 N-[36] .' }),
      calls('job_start', { command: 'cat secrets/old.txt' }),
      calls('job_output', { id: 1, from: 0, wait: 10 }),
      calls('bash', { command: 'echo visible >> open.txt' }),
    ],
  });
  const { world, id: sessionId } = agent;
  await agent.run('Go');
  world.write('moved.txt', `${'HIDDEN-2\n'.repeat(9)}HIDDEN-5\n`);
  const spot = { path: 'secrets/old.txt', line: 1, quote: 'HIDDEN-3' };
  await agent.call('comments/add', { ...(await agent.call('comments/begin', spot)), text: 'Why?' });
  await agent.call('comments/send');
  await agent.ended();
  world.configure(DENY);

  const guest = await guestOf(agent, 'reviewer');
  const scope = 'uncommitted';
  const [[conversation], [{ changes }], [review]] = await Promise.all([
    eventsOf(guest, 'session', { sessionId }),
    eventsOf(guest, 'changes', { sessionId, scope }),
    eventsOf(guest, 'review', { sessionId }),
  ]);
  const earlier = await guest.call('session/page', {
    sessionId,
    before: agent.rows.at(-1).id.split(':')[0],
  });
  for (const seen of [conversation, earlier]) expect(JSON.stringify(seen)).toContain('1\\tplain');
  expect(JSON.stringify([conversation, earlier, changes, review])).not.toContain('HIDDEN');
  expect(JSON.stringify(agent.rows)).toContain('HIDDEN-4');
  expect(changes.files.filter(({ opaque }) => !opaque)).toMatchObject([{ path: 'open.txt' }]);

  const diff = (path) => guest.call('changes/diff', { sessionId, scope, path });
  expect((await diff('open.txt'))[0].lines).toContain('+visible');
  for (const path of ['secrets/old.txt', 'secrets/new.txt', 'moved.txt'])
    await expect(diff(path)).rejects.toThrow('Withheld');
  for (const path of ['secrets/new.txt', 'open.txt'])
    await expect(guest.call('changes/images', { sessionId, scope, path })).rejects.toThrow(
      'Withheld',
    );
  await expect(guest.call('comments/begin', { sessionId, ...spot })).rejects.toThrow('Withheld');
  const [image] = agent.rows.flatMap(({ outcome }) => outcome?.images ?? []);
  expect((await agent.call('session/image', image)).data).toBe(TINY_PNG);
  await expect(guest.call('session/image', { sessionId, ...image })).rejects.toThrow('Withheld');
});

test('so does it while a call waits and runs', async () => {
  const command = 'echo HIDDEN > secrets/a.txt; echo HIDDEN';
  const agent = await startAgent({
    git: false,
    mode: 'review',
    files: { 'secrets/a.txt': '' },
    settings: DENY,
    script: [calls('bash', { command }), calls('write', { path: 'secrets/b', content: 'HIDDEN' })],
  });
  const guest = await guestOf(agent, 'viewer');
  const heard = [
    await eventsOf(guest, 'overview'),
    await eventsOf(guest, 'session', { sessionId: agent.id }),
  ];
  await agent.send('Go');
  await agent.answer('allow');
  await agent.answer('allow');
  await expect.poll(() => heard[1].map(({ type }) => type)).toContain('run_end');
  await expect.poll(() => heard[0].at(-1).sessions[0].status).toBe('done');
  for (const events of heard) {
    expect(JSON.stringify(events)).toContain('Withheld');
    expect(JSON.stringify(events)).not.toContain('HIDDEN');
  }
  expect(agent.events).toContainEqual(
    expect.objectContaining({ type: 'output', text: 'HIDDEN\n' }),
  );
});

test('a rule that is saved during a turn holds for a driver who is there already', async () => {
  const agent = await startAgent({
    files: { 'secrets/é.txt': '', 'z.txt': '' },
    script: [calls('bash', { command: 'git diff' }), { hang: true }],
    settings: { permissions: { ask: ['bash'] } },
  });
  const sessionId = agent.id;
  agent.world.write('secrets/é.txt', 'HIDDEN\n');
  agent.world.write('z.txt', 'visible\n');
  const guest = await guestOf(agent, 'driver');
  const events = await eventsOf(guest, 'session', { sessionId });
  await agent.send('Go');
  await agent.approval();
  const value = ['read(secrets/é.txt)'];
  await agent.client.call('settings/save', { key: ['permissions', 'deny'], value });
  await agent.answer('allow');
  await expect.poll(() => JSON.stringify(events)).toContain('Output is withheld');

  const sendComment = async () => {
    const spot = { path: 'secrets/é.txt', line: 1, quote: 'HIDDEN' };
    const thread = await agent.call('comments/begin', spot);
    await agent.call('comments/add', { ...thread, text: 'Why?' });
    await guest.call('comments/send', { sessionId });
  };
  await expect.poll(() => agent.requests).toHaveLength(2);
  await sendComment();
  const taken = await guest.call('queue/take', { sessionId, messageId: agent.state.queue[0].id });
  await sendComment();
  const [returned] = await guest.call('session/stop', { sessionId });
  for (const { text } of [taken, returned]) expect(text).toContain('Why?');
  expect(JSON.stringify([events, taken, returned])).not.toContain('HIDDEN');
});

test('output reaches a guest only while no read rule applies, or the owner shares it', async () => {
  const print = 'cat sec*/a.txt';
  const agent = await startAgent({
    files: { 'secrets/a.txt': 'HIDDEN\n', 'print.sh': print, '.npmrc': 'fund=false\n' },
    settings: { worktree: { check: 'sh print.sh; false' } },
    script: [calls('bash', { command: 'sh print.sh' })],
  });
  const { client, world, id: sessionId } = agent;
  await agent.run('Go');
  const one = { folder: world.project, name: 'w' };
  await client.call('worktree/create', one);
  await client.call('worktree/ready', one);
  await client.call('check/run', one);
  const { invitation } = await invite(agent, 'viewer');
  const guest = agent.engine.connectGuest(invitation);
  const watch = () =>
    Promise.all([eventsOf(guest, 'session', { sessionId }), eventsOf(guest, 'check/output', one)]);
  const shown = (feeds) =>
    feeds
      .map((events) => events.findLast(({ type }) => type === 'snapshot'))
      .map((event) => JSON.stringify(event).includes('HIDDEN'));
  expect(shown(await watch())).toEqual([true, true]);

  world.configure(DENY);
  const feeds = await watch();
  expect(JSON.stringify(feeds)).not.toContain('HIDDEN');
  for (const seesOutput of [true, false]) {
    await client.call('sharing/output', { invitationId: invitation.id, seesOutput });
    await expect.poll(() => shown(feeds)).toEqual([seesOutput, seesOutput]);
  }
});

test('credentials are withheld without any rule', async () => {
  const agent = await startAgent({
    files: { '../.netrc': 'password HIDDEN\n' },
    settings: { permissions: { allow: ['read(~/.netrc)'] } },
    script: [calls('bash', { command: 'cat ~/.netrc' })],
  });
  await agent.run('Go');
  agent.world.write('.npmrc', '_authToken=HIDDEN\n');
  const [guest, sessionId] = [await guestOf(agent, 'viewer'), agent.id];
  expect(agent.world.results[0]).toContain('HIDDEN');
  expect(JSON.stringify(await eventsOf(guest, 'session', { sessionId }))).not.toContain('HIDDEN');
  const diff = guest.call('changes/diff', { sessionId, scope: 'uncommitted', path: '.npmrc' });
  await expect(diff).rejects.toThrow('Withheld');
});

test('so is a secret that is being removed or moved', async () => {
  const npmrc = `${'fund=false\n'.repeat(9)}_authToken=HIDDEN\n`;
  const pem = `-----BEGIN PRIVATE KEY-----\n${'HIDDEN'.repeat(9)}\n-----END PRIVATE KEY-----\n`;
  const agent = await startAgent({
    files: { '.npmrc': npmrc, 'old/.npmrc': `${npmrc}audit=false\n`, 'deploy.pem': pem },
    script: [
      calls('bash', { command: 'cat .npmrc' }),
      calls('bash', { command: 'git rm deploy.pem; git mv old/.npmrc npmrc.old' }),
    ],
  });
  const { world, id: sessionId } = agent;
  await agent.run('Go');
  world.write('.npmrc', '_authToken=${NPM_TOKEN}\n');
  world.write('npmrc.old', npmrc);
  world.write('moved.txt', `${'A long note\n'.repeat(99)}${pem}`);
  world.write('new.txt', 'plain\n');
  const guest = await guestOf(agent, 'viewer');
  for (const path of ['.npmrc', 'deploy.pem', 'npmrc.old', 'moved.txt']) {
    const params = { sessionId, scope: 'uncommitted', path };
    expect(JSON.stringify(await agent.call('changes/diff', params))).toContain('HIDDEN');
    await expect(guest.call('changes/diff', params)).rejects.toThrow('Withheld');
  }
  const plain = await guest.call('changes/diff', {
    sessionId,
    scope: 'uncommitted',
    path: 'new.txt',
  });
  expect(plain[0].lines).toEqual(['+plain']);
  expect(JSON.stringify(await eventsOf(guest, 'session', { sessionId }))).not.toContain('HIDDEN');
});

test('where a read rule applies, so is what a hook says of any call', async () => {
  const action = { type: 'shell', command: `echo ${'HIDDEN'.repeat(99)} >&2; exit 2` };
  const hooks = [
    { event: 'PreToolUse', if: { field: 'tool_input.path', exact: 'deny.txt' }, action },
    { event: 'PostToolUse', action },
  ];
  const plugin = `export default (api) =>
    api.on('permission', ({ args }) => args.path === 'ask.txt' ? { verdict: { decision: 'ask', reason: 'HIDDEN' } } : {});`;
  const files = { 'a.txt': 'plain\n', 'long.txt': 'long line\n'.repeat(20_000), 'deny.txt': '' };
  const agent = await startAgent({
    git: false,
    files: { ...files, '../.coppice/plugins/ask.mjs': plugin },
    settings: { ...DENY, hooks },
    script: [...Object.keys(files), 'ask.txt'].map((path) => calls('read', { path })),
  });
  await agent.send('Go');
  expect((await agent.approval()).reason).toContain('HIDDEN');
  expect(agent.world.results.filter((text) => text.includes('HIDDEN'))).toHaveLength(3);
  const events = await eventsOf(await guestOf(agent, 'viewer'), 'session', { sessionId: agent.id });
  expect(JSON.stringify(events)).toContain('1\\tplain');
  expect(JSON.stringify(events)).not.toContain('HIDDEN');
});

test('and why a hook has paused the agent, also in the list of agents', async () => {
  const plugin = `export default (api) => api.on('before_request', () => ({ stop: 'HIDDEN' }));`;
  const agent = await startAgent({
    git: false,
    files: { '../.coppice/plugins/pause.mjs': plugin },
    settings: DENY,
  });
  await agent.run('Go');
  expect(JSON.stringify(await eventsOf(agent.client, 'overview'))).toContain('HIDDEN');
  const seen = JSON.stringify(await eventsOf(await guestOf(agent, 'viewer'), 'overview'));
  expect(seen).toContain('Paused');
  expect(seen).not.toContain('HIDDEN');
});

test.each(['open', 'closed'])(
  'revoking a guest drops what they queued in a session that is %s',
  async (state) => {
    let agent = await startAgent({ script: [{ hang: true }, says('Done')] });
    const { world, id: sessionId } = agent;
    await agent.send('Go');
    await expect.poll(() => agent.requests).toHaveLength(1);
    const invitations = [];
    for (const name of ['Kim', 'Lee']) {
      const { invitation } = await invite(agent, 'driver', { name });
      const guest = agent.engine.connectGuest(invitation);
      await guest.call('session/send', { sessionId, text: `From ${name}` });
      await guest.call('proposal/add', { sessionId, text: `Proposed by ${name}` });
      invitations.push(invitation);
    }
    const revoke = (client) => client.call('sharing/revoke', { invitationId: invitations[0].id });
    if (state === 'open') {
      await revoke(agent.client);
      await expect.poll(() => agent.state.queue).toMatchObject([{ text: 'From Lee' }]);
      expect(await eventsOf(agent.client, 'proposals')).toMatchObject([
        { proposals: [{ author: 'guest:Lee' }] },
      ]);
      return;
    }
    await agent.engine.close();
    const engine = await startEngine(world);
    await revoke(engine.connect());
    agent = await Agent.open(world, engine, { resume: sessionId });
    await agent.run('Go on');
    const sent = JSON.stringify(agent.requests.at(-1).body);
    expect([sent.includes('From Kim'), sent.includes('From Lee')]).toEqual([false, true]);
  },
);

test("a subagent's calls are judged in the worktree that it works in", async () => {
  const write = ({ system }) => {
    const folder = /^Folder: (.*)/m.exec(system)[1];
    return calls('write', { path: `${folder}/secrets/b`, content: 'HIDDEN' });
  };
  const { script } = cast({ Go: [task('Dig', { isolation: 'worktree' })], Dig: [write] });
  const permissions = { ...DENY.permissions, ask: ['write'] };
  const agent = await startAgent({ script, settings: { permissions } });
  await agent.send('Go');
  const { asker, args } = await agent.approval();
  expect(args.path).toContain('worktrees');
  const guest = await guestOf(agent, 'viewer');
  for (const sessionId of [agent.id, asker.sessionId]) {
    const [snapshot] = await eventsOf(guest, 'session', { sessionId });
    expect(snapshot.state.approvals).toMatchObject([{ isForOwner: true }]);
    expect(JSON.stringify(snapshot)).not.toContain('HIDDEN');
  }
});

test('a terminal shows only while it is shared, and neither it nor a diff shows a key', async () => {
  const world = await createWorld({ files: { 'a.txt': 'a\n' } });
  world.environment.TEST_KEY = KEY;
  const agent = await Agent.open(world, await startEngine(world));
  const sessionId = agent.id;
  const guest = await guestOf(agent, 'viewer');
  world.write('a.txt', `${KEY}\n`);
  const [hunk] = await guest.call('changes/diff', {
    sessionId,
    scope: 'uncommitted',
    path: 'a.txt',
  });
  expect(hunk.lines).toContain('+[hidden key: TEST_KEY]');

  const { id: terminalId } = await agent.call('terminal/open', { columns: 16, rows: 5 });
  const events = await eventsOf(guest, 'terminals/shared', { sessionId });
  expect(events).toMatchObject([{ terminals: [] }]);
  await agent.client.call('terminal/share', { terminalId, shared: true });
  // The key is wrapped and partly coloured, after more output than an unread terminal may hold.
  const data = 'seq 60000; grep --color=always 0123 a.txt\n';
  await agent.client.call('terminal/write', { terminalId, data });
  await expect.poll(() => events.at(-1).terminals[0].text).toContain('[hidden key: TEST_KEY]');
  expect(JSON.stringify(events)).not.toContain('klmnop');
  await agent.client.call('terminal/share', { terminalId, shared: false });
  expect(events.at(-1).terminals).toEqual([]);
});
