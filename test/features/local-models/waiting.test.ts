import { expect, test } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { standIn } from '../../support/ollama';
import { serveOllama } from './support';

const REPLY = [{ message: { content: 'Done.' }, done: true }];

/** A route that answers only when told to. */
function held(lines) {
  const waiting = [];
  const route = () => new Promise((resolve) => waiting.push(() => resolve(lines)));
  return Object.assign(route, { waiting, answer: () => waiting.shift()() });
}

async function agentsOn(server, amount, environment = {}) {
  const world = await createWorld({ settings: server.settings, git: false });
  standIn(world);
  Object.assign(world.environment, environment);
  const engine = await startEngine(world);
  return Promise.all(Array.from({ length: amount }, () => Agent.open(world, engine)));
}

const waitOf = (agent) => expect.poll(() => agent.state.waiting);

test('loading and reading are told apart, by a preload that cannot cause a reload', async () => {
  const [load, chat] = [held([{ done: true }]), held(REPLY)];
  const server = await serveOllama({ '/api/generate': load, '/api/chat': chat });
  const [agent] = await agentsOn(server, 1, { OLLAMA_NUM_CTX: '12000', OLLAMA_KEEP_ALIVE: '-1' });
  await agent.send('Hi');
  await waitOf(agent).toMatchObject({ phase: 'loading' });
  const [{ text }] = await agent.call('local/diagnose');
  expect(text).toContain('not in memory yet');
  load.answer();
  await waitOf(agent).toMatchObject({ phase: 'reading' });
  chat.answer();
  expect([await agent.ended(), agent.state.waiting]).toEqual([{ cause: 'done' }, null]);

  const steady = { options: { num_ctx: 12_000 }, keep_alive: -1, truncate: false, shift: false };
  expect(server.requests.filter(({ path }) => /chat|generate/.test(path))).toMatchObject([
    { body: steady },
    { body: steady },
  ]);
});

test('agents on one model take turns, and one that is stopped gives up its place', async () => {
  const chat = held(REPLY);
  const [first, second, third] = await agentsOn(await serveOllama({ '/api/chat': chat }), 3);
  await first.send('One');
  await expect.poll(() => chat.waiting).toHaveLength(1);
  await second.send('Two');
  await waitOf(second).toMatchObject({ phase: 'queued', ahead: 1 });
  await third.send('Three');
  await waitOf(third).toMatchObject({ phase: 'queued', ahead: 2 });

  await second.call('session/stop');
  await waitOf(third).toMatchObject({ phase: 'queued', ahead: 1 });
  expect(chat.waiting).toHaveLength(1);
  chat.answer();
  await waitOf(third).toMatchObject({ phase: 'reading' });
  await expect.poll(() => chat.waiting).toHaveLength(1);
  chat.answer();
  const ends = await Promise.all([first, second, third].map((agent) => agent.ended()));
  expect(ends.map(({ cause }) => cause)).toEqual(['done', 'aborted', 'done']);
});

test('OLLAMA_NUM_PARALLEL lets that many through at once', async () => {
  const chat = held(REPLY);
  const server = await serveOllama({ '/api/chat': chat });
  const agents = await agentsOn(server, 2, { OLLAMA_NUM_PARALLEL: '2' });
  await Promise.all(agents.map((agent) => agent.send('Hi')));
  await expect.poll(() => chat.waiting).toHaveLength(2);
});
