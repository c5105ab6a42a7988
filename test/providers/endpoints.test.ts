import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { baseUrlFrom } from '../../main/providers/detection';
import { Agent, createWorld, startEngine } from '../support/agent';
import { listOf, startServer } from './server';

async function setUp(routes) {
  const world = await createWorld({ api: null, git: false });
  const server = await startServer(routes);
  onTestFinished(server.close);
  const engine = await startEngine(world);
  const client = engine.connect();
  const add = (more = {}) =>
    client.call('endpoint/add', { name: 'mine', address: server.url, ...more });
  const saved = (name) => readFileSync(join(world.home, name), 'utf8');
  return { world, server, engine, client, add, saved };
}

test.each([
  ['localhost:8080', 'http://localhost:8080'],
  [' 0.0.0.0:1234/v1/ ', 'http://127.0.0.1:1234/v1'],
  ['llm.example.com/v1/chat/completions', 'https://llm.example.com/v1'],
  ['attic.local', 'http://attic.local'],
  ['HTTP://[::1]:11434/api/chat', 'http://[::1]:11434'],
])('the address %s is %s', (typed, url) => expect(baseUrlFrom(typed)).toBe(url));

test.each(['', 'ftp://host', 'two words', 'https://me:secret@host', 'http://host/v1?key=1'])(
  'the address "%s" is refused',
  (typed) => expect(() => baseUrlFrom(typed)).toThrow(/address/),
);

const OLLAMA = {
  'GET /': 'Ollama is running',
  'GET /api/version': { version: '0.24.0' },
  'GET /api/tags': { models: [{ name: 'm' }] },
  'GET /v1/models': listOf('m'),
  'POST /api/show': { model_info: { 'general.architecture': 'x', 'x.context_length': 4096 } },
};
const SERVERS = {
  'llama.cpp': {
    'GET /v1/models': listOf({ id: 'm', meta: { n_ctx_train: 131_072 } }),
    'GET /api/tags': { models: [{ name: 'm' }] },
    'GET /props': { default_generation_settings: { n_ctx: 4096 } },
  },
  vLLM: { 'GET /v1/models': listOf({ id: 'm', max_model_len: 4096 }) },
  'LM Studio': {
    'GET /v1/models': listOf('m', 'embedder'),
    'GET /props': { error: 'Unexpected endpoint or method.' },
    'GET /api/v0/models': listOf(
      { id: 'm', max_context_length: 131_072, loaded_context_length: 4096 },
      { id: 'embedder', type: 'embeddings', max_context_length: 512 },
    ),
  },
  Anthropic: {
    'GET /v1/models': ({ headers }) =>
      headers['anthropic-version']
        ? { data: [{ id: 'm', type: 'model', max_input_tokens: 4096 }], has_more: false }
        : { status: 400, body: {} },
  },
  Ollama: OLLAMA,
};

test.each([
  ['llama.cpp', '', 'openai-chat', '/v1'],
  ['vLLM', '/v1/', 'openai-chat', '/v1'],
  ['LM Studio', '', 'openai-chat', '/v1'],
  ['Anthropic', '/v1', 'anthropic', ''],
  ['Ollama', '', 'ollama', ''],
  ['Ollama', '/v1', 'ollama', ''],
])('%s at "%s" is told, with its real window', async (kind, given, api, path) => {
  const { server, add, saved } = await setUp(SERVERS[kind]);
  const added = await add({ address: server.url + given });
  expect(added.models).toMatchObject([{ id: 'm', contextWindow: 4096 }]);
  const { providers } = JSON.parse(saved('config.json'));
  expect(providers).toEqual({ mine: { api, baseUrl: server.url + path } });
});

test('a provider with only an address works, and its window is read anew after a restart', async () => {
  const { world, server } = await setUp({ ...SERVERS['llama.cpp'] });
  server.routes['POST /v1/chat/completions'] = {
    forward: `${world.model.url}/v1/chat/completions`,
  };
  world.configure({ providers: { mine: { baseUrl: server.url } } });
  for (const n_ctx of [8192, 32_768]) {
    server.routes['GET /props'] = { default_generation_settings: { n_ctx } };
    const agent = await Agent.open(world, await startEngine(world));
    expect(await agent.run('Hello')).toEqual({ cause: 'done' });
    expect(agent.state).toMatchObject({ model: 'mine/m', contextWindow: n_ctx });
  }
});

test('a key is tried first, is kept out of the settings, and goes with its endpoint', async () => {
  const { client, add, saved } = await setUp({
    'GET /v1/models': ({ headers }) =>
      headers.authorization === 'Bearer the-right-key' ? listOf('m') : { status: 401, body: {} },
  });
  await expect(add()).rejects.toThrow('wants a key');
  await expect(add({ keyName: 'UNSET' })).rejects.toThrow('Set UNSET');
  await expect(add({ key: 'the-wrong-key' })).rejects.toThrow('refused the key');
  expect(saved('.env') + saved('config.json')).not.toMatch(/wrong|mine/);
  expect(await add({ key: 'the-right-key' })).toMatchObject({ state: 'ready', keySource: 'file' });
  await client.call('provider/saveDefaultModel', { model: 'mine/m' });
  await expect(client.call('endpoint/remove', { name: 'mien' })).rejects.toThrow('mean mine?');
  await client.call('endpoint/remove', { name: 'mine' });
  expect(saved('.env') + saved('config.json')).not.toMatch(/right|mine/);
});

test('what is no model server is refused unless its API is named; so are taken names', async () => {
  const { add } = await setUp({ 'GET /v1/models': '<html>' });
  await expect(add()).rejects.toThrow('gave no list of models');
  await expect(add({ name: 'openai' })).rejects.toThrow('built in');
  await expect(add({ name: 'a/b' })).rejects.toThrow('no name');
  expect(await add({ api: 'openai-responses' })).toMatchObject({ api: 'openai-responses' });
  await expect(add({ api: 'anthropic' })).rejects.toThrow('exists');
});

test("Command Code's models go to the API that each speaks", async () => {
  const both = ['/chat/completions', '/responses'];
  const { world, server } = await setUp({
    'GET /provider/v1/models': listOf(
      { id: 'claude-x', supported_endpoints: ['/messages'], context_length: 1_000_000 },
      { id: 'gpt-6-x', supported_endpoints: both },
      { id: 'deepseek/x', supported_endpoints: both },
      { id: 'jev', supported_endpoints: ['/systemone'] },
    ),
  });
  for (const path of ['messages', 'responses', 'chat/completions']) {
    server.routes[`POST /provider/v1/${path}`] = { forward: `${world.model.url}/v1/${path}` };
  }
  world.environment.CMD_API_KEY = 'dummy-command-key';
  world.configure({ providers: { commandcode: { baseUrl: `${server.url}/provider/v1` } } });
  const agent = await Agent.open(world, await startEngine(world));
  const names = (await agent.call('model/list')).models.map(({ name }) => name);
  for (const model of names) {
    await agent.call('session/choose', { choices: { model } });
    expect(await agent.run('Hello')).toEqual({ cause: 'done' });
  }
  const formats = agent.requests.map(({ format }) => format);
  expect(formats).toEqual(['anthropic', 'responses', 'chat']);
  const keys = new Set(server.requests.map(({ headers }) => headers.authorization));
  expect([...keys]).toEqual(['Bearer dummy-command-key']);
});

test('on the command line: add, list, models, and a run that is logged without its key', async () => {
  const { world } = await setUp({});
  const url = `${world.model.url}/v1`;
  const added = await world.run(['endpoint', 'add', 'gw', url, '--key-env', 'TEST_KEY']);
  expect(added.stdout).toBe(`Added gw: openai-chat at ${url}\n  gw/scripted\n`);
  const [endpoints, models, run] = await Promise.all([
    world.run(['endpoint', 'list', '--json']),
    world.run(['models', 'SCRIPT', '--json']),
    world.run(['-p', 'My key is dummy-key'], { environment: { COPPICE_DEBUG: '1' } }),
  ]);
  expect(JSON.parse(endpoints.stdout)).toMatchObject([{ name: 'gw', state: 'ready' }]);
  expect(JSON.parse(models.stdout)).toMatchObject([{ name: 'gw/scripted', favourite: false }]);
  expect(run.stderr).toContain(`POST ${url}/chat/completions: 200`);
  const log = readFileSync(/logged in (.*)/.exec(run.stderr)[1], 'utf8');
  expect(log).toMatch(/"authorization":"\[hidden\]".*My key is \[hidden key/);
  expect(log + run.stderr).not.toContain('dummy-key');
});
