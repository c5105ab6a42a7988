// A second agent behind a session. It has no model, no registered tool and no sandbox.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textOf } from '../../main/core/messages';
import { untilAborted } from '../../main/core/timing';
import { Agent, createWorld, startEngine } from '../support/agent';
import { guestOf } from '../support/guests';
import { sandboxWorks } from '../support/sandbox-works';
import { undo } from '../support/undo';

const text = (words) => ({ type: 'text', text: words });
const reply = (...content) => ({ role: 'assistant', content, model: 'other', stop: 'end' });
const callOf = ({ id, name, kind, args, summary }) =>
  reply({ type: 'tool_call', id, name, arguments: JSON.stringify(args), shown: { kind, summary } });
const resultOf = ({ id, name }, words, isError = false) => ({
  role: 'tool',
  callId: id,
  name,
  content: [text(words)],
  isError,
});
const writing = (path) => ({
  id: path,
  name: 'Write',
  kind: 'edit',
  args: { path },
  paths: [path],
  summary: `Write ${path}`,
});

/** `act(run, heard)` is its turn. */
async function startOther(act, { mode = 'review', plugins, ...options } = {}) {
  const world = await createWorld({ files: { 'a.txt': 'old\n' }, ...options });
  const other = () => ({
    can: { branch: false, chooseModel: false },
    prepare: async () => {},
    async run(run) {
      const { messages } = await run.takeMessages();
      await act(run, messages.map(({ content }) => textOf(content)).join('\n'));
      return { cause: 'done' };
    },
  });
  const engine = await startEngine(world, plugins, { other });
  return Agent.open(world, engine, { agent: 'other', choices: { mode } });
}

/** Asks, and writes the file that the message names. */
async function write(run, heard) {
  const call = writing(/\S+\.txt/.exec(heard)[0]);
  run.live.addDelta('text', 'On it');
  run.record(reply(text('On it')));
  run.record(callOf(call));
  const answer = await run.authorize(call);
  const path = join(run.session.workspace.cwd, call.id);
  if (answer.allowed) await run.checkpoint(call, () => writeFile(path, 'new\n'));
  run.record(resultOf(call, answer.message ?? 'Written', !answer.allowed));
}

async function answer(agent, decision) {
  await expect.poll(() => agent.state.approvals).toHaveLength(1);
  const [approval] = agent.state.approvals;
  await agent.call('approval/answer', { approvalId: approval.id, decision });
  return approval;
}

test('it hears a message, asks, writes and is undone, and no model is asked', async () => {
  const agent = await startOther(write);
  await agent.send('Change a.txt');
  expect(await answer(agent, 'allow')).toMatchObject({ tool: 'Write', summary: 'Write a.txt' });
  expect(await agent.ended()).toEqual({ cause: 'done' });
  expect(agent.world.read('a.txt')).toBe('new\n');
  expect(agent.rows).toMatchObject([
    { kind: 'user', text: 'Change a.txt' },
    { kind: 'text', text: 'On it' },
    { kind: 'tool', toolKind: 'edit', summary: 'Write a.txt', outcome: { text: 'Written' } },
  ]);
  expect(agent.state).toMatchObject({ title: 'Change a.txt', status: 'done', modelProblem: null });

  await undo(agent);
  expect(agent.world.read('a.txt')).toBe('old\n');
  expect(agent.requests).toEqual([]);
});

test('a no and a deny rule hold for it', async () => {
  const settings = { permissions: { deny: ['edit(kept.txt)'] } };
  const agent = await startOther(write, { settings });
  await agent.send('Change a.txt');
  await answer(agent, 'deny');
  await agent.ended();
  await agent.run('Change kept.txt');
  expect(agent.rows.flatMap(({ outcome }) => outcome?.text ?? [])).toEqual([
    expect.stringContaining('The user denied'),
    expect.stringMatching(/^Refused: .*edit\(kept.txt\)/),
  ]);
  expect(agent.world.read('a.txt')).toBe('old\n');
});

test("plugins' guards hold for it, and all that is known of commands, whatever its shell is called", async () => {
  const guard = (api) => {
    api.on('tool_call', ({ args }) => (args.path === 'a.txt' ? { deny: 'Not that' } : undefined));
    api.on('tool_call', ({ args }) =>
      args.path === 'b.txt' ? { args: { path: 'c' } } : undefined,
    );
    const verdict = { decision: 'deny', reason: 'Nor that' };
    api.on('permission', ({ args }) => (args.path === 'c.txt' ? { verdict } : undefined));
  };
  const shell = { id: '1', name: 'Shell', kind: 'exec', args: { command: 'cat ~/.ssh/id_rsa' } };
  const answers = [];
  const act = async (run) => {
    for (const name of 'abcd') answers.push((await run.authorize(writing(`${name}.txt`))).message);
    answers.push((await run.decide(shell)).decision);
  };
  const files = { '../.ssh/id_rsa': 'DUMMY' };
  await (await startOther(act, { mode: 'auto', plugins: { guard }, files })).run('Go');
  expect(answers).toEqual([
    'Refused: Not that',
    expect.stringContaining('a hook would change this call'),
    'Refused: Nor that',
    undefined,
    'ask',
  ]);
});

test('a guest does not see its call on a denied file, whatever the argument is called', async () => {
  const call = { ...writing('kept.txt'), kind: 'read', args: { files: [{ at: 'kept.txt' }] } };
  const settings = { permissions: { deny: ['read(kept.txt)'] } };
  const act = (run) =>
    [callOf(call), resultOf(call, 'Hidden words')].forEach((it) => run.record(it));
  const agent = await startOther(act, { settings });
  await agent.run('Go');
  const guest = await guestOf(agent, 'viewer', { seesOutput: true });
  const events = [];
  await guest.subscribe('session', { sessionId: agent.id }, (event) => events.push(event));
  await expect.poll(() => events[0]?.page.rows).toHaveLength(2);
  expect(JSON.stringify(events)).not.toContain('Hidden words');
});

test('a call that it leaves open gets a result, and what it says after its end is dropped', async () => {
  let late;
  const agent = await startOther((run) => (late = run).record(callOf(writing('a.txt'))));
  await agent.run('Go');
  late.record(reply(text('Late')));
  expect(agent.rows).toMatchObject([{ kind: 'user' }, { outcome: { isError: true } }]);
  await expect(late.checkpoint(writing('a.txt'), async () => {})).rejects.toThrow('is over');
});

test('one that takes no message, or fails to compact, ends with an error and can go on', async () => {
  const world = await createWorld();
  const other = () => ({
    can: {},
    prepare: async () => {},
    run: async () => ({ cause: 'done' }),
    compact: () => Promise.reject(new Error('It has crashed.')),
  });
  const agent = await Agent.open(world, await startEngine(world, {}, { other }), {
    agent: 'other',
  });
  const deaf = { cause: 'error', error: 'The agent ended without reading the message.' };
  expect(await agent.run('Hi')).toEqual(deaf);
  expect(await agent.run('/compact')).toEqual({ cause: 'error', error: 'It has crashed.' });
  expect(await agent.run('Again')).toEqual(deaf);
});

test.runIf(sandboxWorks)(
  'its commands ask in the edits mode, since the sandbox does not hold them',
  async () => {
    const call = { id: '1', name: 'bash', kind: 'exec', args: { command: 'touch b.txt' } };
    const verdicts = [];
    const act = async (run) =>
      verdicts.push(await run.decide(call), await run.decide({ ...call, usesSandbox: true }));
    const agent = await startOther(act, {
      mode: 'edits',
      settings: { sandbox: { enabled: true } },
    });
    await agent.run('Go');
    expect(verdicts.map(({ decision }) => decision)).toEqual(['ask', 'allow']);
  },
);

test('a checkpoint around its whole turn takes back what it wrote without a word', async () => {
  const turn = { id: 'turn', name: 'turn', kind: 'other', args: {} };
  const agent = await startOther((run) =>
    run.checkpoint(turn, () => writeFile(join(run.session.workspace.cwd, 'a.txt'), 'new\n')),
  );
  await agent.run('Go');
  expect(agent.world.read('a.txt')).toBe('new\n');
  await agent.call('restore/apply', { target: { type: 'undo' }, withDoubtful: true });
  expect(agent.world.read('a.txt')).toBe('old\n');
});

test('calls that overlap keep their results, also across the edge of a page', async () => {
  const [slow, ...quick] = Array.from({ length: 120 }, (_, index) => writing(`${index}.txt`));
  const agent = await startOther((run) => {
    run.record(callOf(slow));
    for (const call of quick)
      [callOf(call), resultOf(call, 'Quick')].forEach((it) => run.record(it));
    run.record(resultOf(slow, 'Slow'));
  });
  await agent.run('Go');
  const later = await Agent.open(agent.world, await startEngine(agent.world), { resume: agent.id });
  for (const { rows } of [agent, later]) {
    const outcomes = rows.filter(({ kind }) => kind === 'tool').map(({ outcome }) => outcome?.text);
    expect(outcomes).toEqual(['Slow', ...quick.map(() => 'Quick')]);
  }
  // That engine does not know the agent.
  await expect(later.send('More')).rejects.toThrow('There is no agent "other".');
});

test('a stop, a queued message and a failure work as for any agent', async () => {
  const agent = await startOther(async (run, heard) => {
    if (heard.includes('Fail')) throw new Error('It has crashed.');
    await untilAborted(new Promise(() => {}), run.signal);
  });
  await agent.send('Wait');
  await expect.poll(() => agent.rows).toHaveLength(1);
  expect(await agent.send('Later')).toEqual({ outcome: 'queued' });
  expect(await agent.call('session/stop')).toEqual([{ text: 'Later', images: [] }]);
  expect(await agent.ended()).toEqual({ cause: 'aborted' });
  expect(await agent.run('Fail')).toEqual({ cause: 'error', error: 'It has crashed.' });
});

test('what it cannot do is refused, and so is an agent that nobody knows', async () => {
  const agent = await startOther((run) => run.record(reply(text('Hello'))));
  await agent.run('Hi');
  const rewind = { type: 'rewind', entryId: agent.rows[0].id };
  for (const attempt of [
    () => agent.send('/compact'),
    () => agent.call('session/fork'),
    () => agent.call('session/choose', { choices: { model: 'test/scripted' } }),
    () => agent.call('restore/apply', { target: rewind }),
  ])
    await expect(attempt()).rejects.toThrow('This agent cannot do that.');
  const params = { folder: agent.world.project, agent: 'constructor' };
  await expect(agent.client.call('session/start', params)).rejects.toThrow('There is no agent');
});
