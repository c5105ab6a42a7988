import { expect, test } from 'vitest';
import { cast, task } from '../subagents/cast';
import { Agent, createWorld, startAgent, startEngine } from '../support/agent';
import { eventsOf, guestOf } from '../support/guests';
import { calls, TINY_PNG } from '../support/world';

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
      calls('bash', { command: 'git diff' }),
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
  for (const seen of [conversation, earlier])
    expect(JSON.stringify(seen)).toContain('open.txt:1:plain');
  expect(JSON.stringify([conversation, earlier, changes, review])).not.toContain('HIDDEN');
  expect(JSON.stringify(agent.rows)).toContain('HIDDEN-4');
  expect(changes.files.filter(({ opaque }) => !opaque)).toMatchObject([{ path: 'open.txt' }]);

  const diff = (path) => guest.call('changes/diff', { sessionId, scope, path });
  expect((await diff('open.txt'))[0].lines).toContain('+visible');
  for (const path of ['secrets/old.txt', 'secrets/new.txt', 'moved.txt'])
    await expect(diff(path)).rejects.toThrow('Withheld');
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
  await expect.poll(() => JSON.stringify(events)).toContain('+visible');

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
