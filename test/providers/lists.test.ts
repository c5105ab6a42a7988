import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findListed, nearNames } from '../../main/providers/names';
import { nearestLevel } from '../../main/providers/negotiation';
import { Agent, createWorld, startAgent, startEngine } from '../support/agent';
import { APIS } from '../support/world';
import { listOf, startServer } from './server';

const LIST = 'GET /v1/models';
const CHAT = 'POST /v1/chat/completions';

/** Each `next` is what a new process would be: it has only the home folder to go by. */
async function setUp(settings = {}) {
  const world = await createWorld({ api: null, git: false });
  const server = await startServer({
    [LIST]: listOf('old'),
    [CHAT]: { forward: `${world.model.url}/v1/chat/completions` },
  });
  onTestFinished(server.close);
  const providers = { gw: { api: 'openai-chat', baseUrl: `${server.url}/v1` } };
  world.configure({ model: 'gw/old', providers, ...settings });
  let engine;
  async function next(choices) {
    await engine?.close();
    return Agent.open(world, (engine = await startEngine(world)), { choices });
  }
  return { world, server, next };
}

const namesFor = async (agent, params) =>
  (await agent.call('model/list', params)).models.map(({ name }) => name);

test.each(APIS)('%s: a mistyped model is refused with the name that was meant', async (api) => {
  const agent = await startAgent({ api, git: false, models: ['large', 'scripted'] });
  await expect(agent.send('/model test/scriptd')).rejects.toMatchObject({
    code: 'usage',
    message: expect.stringContaining('Did you mean test/scripted?'),
  });
});

test('a list is asked for once, until it is refreshed', async () => {
  const { server, next } = await setUp();
  await (await next()).run('Hello');
  server.routes[LIST] = listOf('old', 'new');
  const agent = await next();
  await agent.run('Hello');
  expect(await namesFor(agent)).toEqual(['gw/old']);
  expect(server.count(LIST)).toBe(1);
  await agent.send('/model --refresh');
  expect(await namesFor(agent)).toEqual(['gw/old', 'gw/new']);
});

test('a stale list holds nothing up, and is replaced in the background', async () => {
  const { server, next } = await setUp();
  await namesFor(await next());
  const answer = Promise.withResolvers();
  server.routes[LIST] = () => answer.promise;
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const agent = await next();
  expect(await agent.run('Hello')).toEqual({ cause: 'done' });
  answer.resolve(listOf('old', 'new'));
  await expect.poll(() => namesFor(agent)).toEqual(['gw/old', 'gw/new']);
});

test.each([
  ['is in the new list', listOf('new')],
  ['cannot be checked', { status: 500, body: {} }],
  ['meets an empty list', listOf()],
])('a model that the cached list lacks runs if it %s', async (_, answer) => {
  const { server, next } = await setUp();
  await namesFor(await next());
  server.routes[LIST] = answer;
  expect(await (await next({ model: 'gw/new' })).run('Hello')).toEqual({ cause: 'done' });
});

test('a model with an override need not be listed, and a spoiled cache is passed over', async () => {
  const { world, next } = await setUp({ modelOverrides: { 'gw/secret': {} } });
  await namesFor(await next());
  const agent = await next({ model: 'gw/secret' });
  const folder = join(world.home, 'cache', 'providers');
  const spoiled = JSON.stringify({ version: 1, at: Date.now(), value: [7] });
  for (const name of readdirSync(folder)) writeFileSync(join(folder, name), spoiled);
  expect(await agent.run('Hello')).toEqual({ cause: 'done' });
  expect(await namesFor(await next())).toEqual(['gw/old']);
});

test('/model has the favourites first, and filters by every word', async () => {
  const settings = { models: ['test/small-b'] };
  const agent = await startAgent({ settings, models: ['scripted', 'small-a', 'small-b'] });
  const offered = async (text) =>
    (await agent.call('session/complete', { text })).items.map(({ value }) => value);
  expect(await offered('/model ')).toEqual(['test/small-b', 'test/scripted', 'test/small-a']);
  await agent.client.call('model/favourite', { model: 'test/small-b', favourite: false });
  expect(await offered('/model small test')).toEqual(['test/small-a', 'test/small-b']);
});

test.each([
  ['claude-haiku-4-5', 'claude-haiku-4-5-20251001', 'anthropic', true],
  ['vendor/model:nitro', 'vendor/model', 'openai-chat', true],
  ['gemini-pro', 'models/gemini-pro', 'openai-chat', true],
  ['claude-3-5-haiku-latest', 'claude-3-5-haiku-20241022', 'anthropic', true],
  ['claude-sonnet-4-0', 'claude-sonnet-4-20250514', 'anthropic', true],
  ['qwen3', 'qwen3:latest', 'openai-chat', true],
  ['openai/gpt-5.5', 'openai/*', 'openai-chat', true],
  ['other/gpt-5.5', 'openai/*', 'openai-chat', false],
  ['Qwen3', 'qwen3:latest', 'ollama', true],
  ['qwen3:8b', 'qwen3:latest', 'ollama', false],
  ['claude-haiku-4', 'claude-haiku-4-5-20251001', 'anthropic', false],
])('%s is a name for %s at %s: %s', (typed, id, api, found) => {
  expect(findListed([{ id }], typed, api) !== undefined).toBe(found);
});

test('a name with one slip is suggested, and nothing that is far from it', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[a-k\d.-]{4,30}$/), fc.nat(), (name, place) => {
      const typed = [...name].with(place % name.length, 'x').join('');
      expect(nearNames(typed, ['unusul-prsrvtvs', name])).toEqual([name]);
    }),
  );
});

test.each([
  { message: "Unsupported reasoning_effort 'max'. Supported values are 'low' and 'medium'." },
  {
    message: "Unsupported value: 'max'. Supported values are: 'low' and 'medium'.",
    param: 'reasoning.effort',
  },
])('a refused effort falls to the nearest named, also for the next process: %j', async (error) => {
  const { server, next } = await setUp();
  const passOn = server.routes[CHAT];
  server.routes[CHAT] = ({ body }) =>
    /"(low|medium)"/.test(body) ? passOn : { status: 400, body: { error } };
  await (await next({ thinking: 'max' })).run('Hello');
  await (await next({ thinking: 'max' })).run('Hello');
  const asked = server.requests.filter(({ route }) => route === CHAT);
  const efforts = asked.map(({ body }) => JSON.parse(body).reasoning_effort);
  expect(efforts).toEqual(['max', 'medium', 'medium']);
  expect(nearestLevel('low', ['off', 'high'])).toBe('high');
});
