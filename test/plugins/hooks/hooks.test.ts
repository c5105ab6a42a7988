import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds } from '../../../main/plugins/hooks/conditions';
import { Agent, startAgent, startEngine } from '../../support/agent';
import { serveOnLoopback } from '../../support/loopback';
import { calls, says } from '../../support/world';

const shell = (command) => ({ type: 'shell', command });
const WRITE = calls('write', { path: 'a.txt', content: 'a' });
const sent = (agent) => JSON.stringify(agent.requests.at(-1).body);
const withHooks = (hooks, options) => startAgent({ settings: { hooks }, ...options });
const notices = (agent) =>
  agent.rows.filter(({ kind }) => kind === 'notice').map(({ text }) => text);

test('every event fires in its turn, with its fields on stdin', async () => {
  const events = [
    'SessionStart',
    'UserPromptSubmit',
    'PreUserMessage',
    'PreToolUse',
    'Notification',
    'PostToolUse',
    'Stop',
    'PreCompact',
    'PostCompact',
    'SessionEnd',
    'SessionResume',
  ];
  const hooks = events.map((event) => ({ event, action: shell('cat >> ../events') }));
  const agent = await withHooks(hooks, { mode: 'review', script: [WRITE] });
  const heard = () => agent.world.read('../events').trim().split('\n').map(JSON.parse);
  await agent.send('$(touch owned)');
  await agent.approval();
  await expect.poll(() => heard().at(-1).kind).toBe('approval');
  await agent.answer('allow');
  await agent.ended();
  await agent.run('/compact');
  await agent.engine.close();
  await (
    await Agent.open(agent.world, await startEngine(agent.world), { latest: true })
  ).run('More');

  expect(
    heard()
      .slice(0, 12)
      .map(({ event }) => event),
  ).toEqual(events.toSpliced(7, 0, 'Notification'));
  expect(heard()[1].prompt).toBe('$(touch owned)');
  expect(heard()[5]).toMatchObject({
    session_id: agent.id,
    tool_input: { path: 'a.txt' },
    tool_result: { is_error: false },
  });
  expect(agent.world.has('owned')).toBe(false);
});

test.for([
  ['objects', { action: shell('echo frozen >&2; exit 2') }, /says: frozen/],
  ['prints a no', { action: shell(`echo '{"decision":"block","reason":""}'`) }, /no reason/],
  [
    "prints another agent's no",
    { action: shell(`echo '{"hookSpecificOutput":{"permissionDecision":"deny"}}'`) },
    /no reason/,
  ],
  ['fails', { action: shell('no-such-program') }, /failed\. It ended with 127/],
  ['hangs', { action: shell('sleep 100'), timeout: 0.2 }, /took over 0.2 s/],
])('a guard that %s keeps the call from running', async ([, hook, reason]) => {
  const agent = await withHooks([{ event: 'PreToolUse', ...hook }], { script: [WRITE] });
  await agent.run('Go');
  expect([agent.world.results[0], agent.world.has('a.txt')]).toEqual([
    expect.stringMatching(reason),
    false,
  ]);
});

test('a hook on a path holds however the path is spelt', async () => {
  const spelt = ({ project }) => ['./db/a', `${project}/db/b`, 'src/../db/c', 'src/db'];
  const script = (_request, index) =>
    index < 4 ? calls('write', { path: spelt(agent.world)[index], content: 'a' }) : undefined;
  const on = { field: 'tool_input.path', glob: 'db/*' };
  const agent = await withHooks([{ event: 'PreToolUse', if: on, action: shell('exit 2') }], {
    script,
  });
  await agent.run('Go');
  expect([agent.world.has('db'), agent.world.has('src/db')]).toEqual([false, true]);
});

test('a hook on bash binds background jobs, and other failures only warn', async () => {
  const agent = await withHooks(
    [
      { event: 'PreToolUse', if: { field: 'tool_name', exact: 'bash' }, action: shell('exit 2') },
      { event: 'PostToolUse', action: shell('exit 1') },
      { event: 'PostToolUse', action: shell('echo lint says no; exit 2') },
      { event: 'PreToolUse', if: { field: 'tool_name', regex: '(' }, action: shell('exit 2') },
    ],
    { script: [calls('job_start', { command: 'touch b' }), WRITE] },
  );
  await agent.run('Go');
  expect(agent.world.results).toEqual([
    expect.stringMatching(/^Refused/),
    expect.stringMatching(/lint says no/),
  ]);
  expect(notices(agent)).toEqual([expect.stringContaining('It ended with 1.')]);
  expect(agent.state.warnings).toEqual([expect.stringMatching(/"hooks\.3\.if.*is ignored/)]);
  expect((await agent.send('/hooks')).view.rows[0]).toEqual([
    'PreToolUse',
    expect.stringContaining('exit 2'),
    expect.stringContaining('config.json'),
  ]);
});

test('a blocked message reaches neither the model nor the log, and output is context', async () => {
  const agent = await withHooks([
    {
      event: 'UserPromptSubmit',
      if: { field: 'prompt', glob: '*password*' },
      action: shell('exit 2'),
    },
    { event: 'UserPromptSubmit', action: shell('echo the-branch'), only_once: true },
  ]);
  expect((await agent.run('My\npassword is a/b')).cause).toBe('stopped');
  await agent.run('One');
  await agent.run('Two');
  expect(sent(agent)).not.toContain('a/b');
  expect(sent(agent).match(/the-branch/g)).toHaveLength(1);
});

test("a Stop hook's prompt sends the agent back to work once in a turn", async () => {
  const agent = await withHooks([
    { event: 'Stop', action: { type: 'prompt', text: 'Run the tests.' } },
  ]);
  expect((await agent.run('Go')).cause).toBe('done');
  expect([agent.requests.length, sent(agent)]).toEqual([
    2,
    expect.stringContaining('Run the tests.'),
  ]);
});

test('an http hook gets the event and a header, and can block; an async one cannot', async () => {
  const { url, requests } = await serveOnLoopback((_request, response) =>
    response.end('{"decision":"block","reason":"Not today"}'),
  );
  const action = { type: 'http', url, headers: { authorization: 'Bearer ${TEST_KEY}' } };
  const on = (path) => ({
    event: 'PreToolUse',
    if: { field: 'tool_input.path', exact: path },
    action,
  });
  const agent = await withHooks([on('a.txt'), { ...on('b.txt'), async: true }], {
    script: [WRITE, calls('write', { path: 'b.txt', content: 'b' })],
  });
  await agent.run('Go');
  expect([agent.world.results[0], agent.world.has('b.txt')]).toEqual([
    expect.stringContaining('Not today'),
    true,
  ]);
  expect(requests[0].headers.authorization).toBe('Bearer dummy-key');
  expect(JSON.parse(requests[0].body).tool_name).toBe('write');
});

test('a subagent can be the guard, and is itself bound by the other hooks', async () => {
  const agent = await withHooks(
    [
      { event: 'PreToolUse', action: { type: 'subagent', prompt: 'Is it wise?' } },
      { event: 'PreToolUse', if: { field: 'agent', glob: '*' }, action: shell('exit 2') },
    ],
    { script: [WRITE, calls('glob', { pattern: '*' }), says('**BLOCK**: unwise')] },
  );
  await agent.run('Go');
  expect(agent.requests[2].toolResults[0].text).toMatch(/^Refused/);
  expect([agent.world.results[0], agent.world.has('a.txt')]).toEqual([
    expect.stringContaining('unwise'),
    false,
  ]);
});

test('conditions obey the laws of logic, whatever the event holds', () => {
  const leaf = fc
    .record({ field: fc.constantFrom('a', 'a.b', 'a.0', 'constructor') })
    .chain((field) =>
      fc.constantFrom({ ...field, exact: 1 }, { ...field, glob: '*' }, { ...field, regex: '\\d' }),
    );
  const property = fc.property(leaf, leaf, fc.jsonValue({ maxDepth: 2 }), (one, other, a) => {
    const neither = { all_of: [{ not: one }, { not: other }] };
    expect(holds({ any_of: [one, other] }, { a })).toBe(!holds(neither, { a }));
    if (one.field === 'constructor') expect(holds(one, { a })).toBe(false);
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});

test("a Stop hook costs no subagent its report, and leaves a hook's own subagent alone", async () => {
  const hooks = [
    { event: 'Stop', action: { type: 'prompt', text: 'Run the tests.' } },
    { event: 'PreToolUse', action: { type: 'subagent', prompt: 'Is it wise?' } },
  ];
  const task = calls('task', { prompt: 'Look', agent: 'explore' });
  const script = [task, says('ALLOW'), says('Two faults.'), says('They pass.')];
  const agent = await withHooks(hooks, { git: false, script });
  await agent.run('Go');
  expect(agent.world.results).toEqual(['Task 1 (explore) is done.\n\nTwo faults.\n\nThey pass.']);
});
