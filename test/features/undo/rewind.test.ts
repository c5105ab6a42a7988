import { expect, test } from 'vitest';
import { Agent, startAgent, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';

async function twoTurns() {
  const turn = (text) => [calls('bash', { command: `echo ${text} > a` }), says(`Wrote ${text}`)];
  const agent = await startAgent({ script: [...turn(1), ...turn(2)] });
  await agent.run('First');
  await agent.run('Second');
  return agent;
}

const entryOf = (agent, text) => agent.rows.find((row) => row.text === text).id.split(':')[0];
const rewind = (agent, text, only) =>
  agent.call('restore/apply', { target: { type: 'rewind', entryId: entryOf(agent, text) }, only });
const texts = (agent) => agent.rows.flatMap(({ text }) => text ?? []);

test.each([
  [undefined, '1\n', ['First', 'Wrote 1']],
  ['files', '1\n', ['First', 'Wrote 1', 'Second', 'Wrote 2']],
  ['conversation', '2\n', ['First', 'Wrote 1']],
])('a rewind of %s can be taken back', async (only, content, conversation) => {
  const agent = await twoTurns();
  await rewind(agent, 'Second', only);
  expect([agent.world.read('a'), texts(agent)]).toEqual([content, conversation]);
  await agent.call('restore/apply', { target: { type: 'redo' } });
  expect([agent.world.read('a'), texts(agent).length]).toEqual(['2\n', 4]);
});

test('a rewind returns the message, survives a restart, and keeps the present mode', async () => {
  const agent = await twoTurns();
  await agent.send('/permission review');
  expect((await rewind(agent, 'Second')).draft).toEqual({ text: 'Second', images: [] });
  const resumed = await Agent.open(agent.world, await startEngine(agent.world), { latest: true });
  expect(resumed.state.mode).toBe('review');
  await resumed.run('Instead');
  expect(agent.requests.at(-1).userTexts).toEqual([
    'First',
    expect.stringContaining('<note>'),
    'Instead',
    expect.stringContaining('Mode: review'),
  ]);
});

test('a rewind to a reply keeps it, and one to the first message empties all', async () => {
  const agent = await twoTurns();
  await rewind(agent, 'Wrote 1');
  expect([agent.world.read('a'), texts(agent), agent.state.status]).toEqual([
    '1\n',
    ['First', 'Wrote 1'],
    'idle',
  ]);
  const { usage } = agent.state;
  await rewind(agent, 'First');
  expect(agent.state.usage).toEqual(usage);
  expect([agent.world.has('a'), texts(agent)]).toEqual([false, []]);
});

test('files of a branch that the conversation has left can still be undone', async () => {
  const agent = await twoTurns();
  await rewind(agent, 'Second', 'conversation');
  await agent.call('restore/apply', { target: { type: 'undo' } });
  expect(agent.world.read('a')).toBe('1\n');
});

test('a fork goes on by itself, from the end or from a message', async () => {
  const agent = await twoTurns();
  for (const [entryId, expected] of [
    [undefined, ['First', 'Second']],
    [entryOf(agent, 'Second'), ['First']],
  ]) {
    const { sessionId } = await agent.call('session/fork', { entryId });
    const fork = await Agent.open(agent.world, await startEngine(agent.world), {
      resume: sessionId,
    });
    expect(fork.state).toMatchObject({ title: 'Fork: First', status: 'done' });
    await fork.run('Forked');
    expect(agent.requests.at(-1).userTexts).toEqual([...expected, 'Forked']);
  }
  expect(texts(agent)).not.toContain('Forked');
});

test('a rewind returns queued messages too, and a redo names the message that is back', async () => {
  const agent = await startAgent({ script: [says('One'), { hang: true }] });
  await agent.run('First');
  await agent.send('Second');
  await expect.poll(() => agent.requests).toHaveLength(2);
  for (const text of ['Third', 'Fourth']) await agent.send(text);
  await agent.engine.close();
  const resumed = await Agent.open(agent.world, await startEngine(agent.world), { latest: true });
  expect(resumed.state.queue).toHaveLength(2);
  expect(await rewind(resumed, 'Second')).toMatchObject({
    draft: { text: 'Second' },
    queued: [{ text: 'Third' }, { text: 'Fourth' }],
  });
  expect(resumed.state.queue).toEqual([]);
  expect(await resumed.call('restore/apply', { target: { type: 'redo' } })).toMatchObject({
    regained: { text: 'Second' },
    queued: [],
  });
});
