import { expect, test } from 'vitest';
import { acpAgent } from '../../../main/agents/acp/agent';
import { Wire } from '../../../main/agents/acp/wire';
import { budgetOf } from '../../../main/features/usage';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { addHostedAgent } from '../../support/hosted';
import { TINY_PNG } from '../../support/world';
import { startHosted } from './support';

test('a stop, a crash and a quit leave no process, and the conversation goes on after each', async () => {
  const { agent, hosted, engine, world } = await startHosted({
    Wait: [{ leave: true }, { wait: true }],
    Ignore: [{ leave: true }, { wait: 'deaf' }],
    Crash: [{ say: 'Half a', leave: true }, { crash: 'Out of memory' }],
    Stay: [{ leave: true }],
  });
  for (const [index, words] of ['Wait', 'Ignore'].entries()) {
    await agent.send(words);
    await expect.poll(() => hosted.heard('left')).toHaveLength(index + 1);
    expect(await agent.send('Later')).toEqual({ outcome: 'queued' });
    expect(await agent.call('session/stop')).toEqual([{ text: 'Later', images: [] }]);
    expect([await agent.ended(), hosted.alive()]).toEqual([{ cause: 'aborted' }, []]);
  }
  expect(hosted.prompts()[1]).toMatch(/^<note>The user stopped you here.*\nIgnore$/);
  expect((await agent.run('Crash')).error).toBe(
    'small ended unexpectedly (exit status 3). Out of memory',
  );
  expect([agent.rows.at(-2).text, hosted.alive()]).toEqual(['Half a', []]);
  await agent.run('Stay');
  expect(hosted.alive()).toHaveLength(2);
  await engine.close();
  expect(hosted.alive()).toEqual([]);
  const [{ sessionId }] = hosted.heard('session/prompt');
  expect(hosted.heard('session/load')).toMatchObject(Array(3).fill({ sessionId }));

  hosted.setScript({ forgets: true });
  const later = await Agent.open(world, await startEngine(world), { latest: true });
  expect([later.state.hosted.options.length, hosted.alive()]).toEqual([2, []]);
  await later.run('Once more');
  expect(hosted.prompts().at(-1)).toMatch(/## The task\nWait[^]*Once more$/);
  expect(later.rows.at(-2).text).toContain('could not resume');
});

test('an idle one is closed, and resumed by the next message', async () => {
  const world = await createWorld();
  const hosted = addHostedAgent(world);
  const entry = { name: 'small', title: 'small', kind: 'acp', settings: {} };
  const small = (session) => acpAgent(session, entry, budgetOf(session), 1);
  const agent = await Agent.open(world, await startEngine(world, {}, { small }), {
    agent: 'small',
  });
  await agent.run('Hi');
  await expect.poll(hosted.alive).toEqual([]);
  expect(await agent.run('Again')).toEqual({ cause: 'done' });
  expect(hosted.heard('session/load')).toHaveLength(1);
});

test('malformed or flooding output fails that turn alone, and says so', async () => {
  const line = (update) =>
    `${JSON.stringify({ jsonrpc: '2.0', method: 'session/update', params: { sessionId: 's', update } })}\n`;
  const faults = {
    Garbage: [{ print: 'Oops {\n' }, /malformed message, and was ended: Oops \{/],
    Shapeless: [
      { print: line({ sessionUpdate: 'agent_message_chunk', content: 7 }) },
      /malformed message/,
    ],
    Wordy: [{ say: 'x'.repeat(4_000_001) }, /flood/],
    Invented: [{ end: { stopReason: 'bored' } }, /no known reason/],
  };
  const turns = Object.entries(faults).map(([words, [step]]) => [words, [step, { wait: true }]]);
  const { agent, hosted } = await startHosted(Object.fromEntries(turns));
  for (const [words, [, complaint]] of Object.entries(faults)) {
    expect(await agent.run(words)).toEqual({
      cause: 'error',
      error: expect.stringMatching(complaint),
    });
    expect(hosted.alive()).toEqual([]);
  }
  expect(await agent.run('Fine')).toEqual({ cause: 'done' });
});

test('the wire passes over a greeting, joins split lines, and bounds their size and number', async () => {
  const read = async (chunks) => {
    const messages = [];
    for await (const message of new Wire('It').read(chunks)) messages.push(message);
    return messages;
  };
  const bytes = Buffer.from('Starting…\r\n{"jsonrpc":"2.0","id":1,"result":"鷺"}\r\n');
  expect(await read([...bytes].map((byte) => Uint8Array.of(byte)))).toMatchObject([
    { result: '鷺' },
  ]);
  await expect(read(Array(33).fill(Buffer.alloc(2 ** 20, 'x')))).rejects.toThrow('over 32 MB');
  await expect(read([Buffer.alloc(200_001, '\n')])).rejects.toThrow('flood');
  await expect(read([Buffer.from('Usage\n'.repeat(101))])).rejects.toThrow('malformed');
});

test('a signed-out user is told the command, keeps the message, and is offered nothing that the agent lacks', async () => {
  const { agent, hosted, world } = await startHosted(
    {},
    { script: { signedOut: true, capabilities: {} } },
  );
  await expect
    .poll(() => agent.state.hosted.obstacle?.command)
    .toMatch(/acp-agent.mjs \S+ --login$/);
  await expect(agent.send('Hi')).rejects.toThrow('small is not signed in. Run this in a terminal');
  expect([agent.rows, hosted.alive()]).toEqual([[], []]);
  world.write('../small/signed-in', '');
  await agent.call('agent/refresh');
  expect(agent.state.hosted).toMatchObject({ obstacle: null, takesImages: false });
  const image = { type: 'image', mediaType: 'image/png', data: TINY_PNG };
  await expect(agent.send('Look', [image])).rejects.toThrow('does not take images');
  expect(await agent.run('Hi')).toEqual({ cause: 'done' });
});
