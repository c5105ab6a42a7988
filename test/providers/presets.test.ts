import { expect, onTestFinished, test } from 'vitest';
import { loadConfiguration } from '../../main/platform/config/configuration';
import { Home } from '../../main/platform/config/home';
import { baseUrlFrom } from '../../main/providers/detection';
import { Models } from '../../main/providers/models';
import { azureAddress, PRESETS } from '../../main/providers/services';
import { tabulatedModel } from '../../main/providers/price-table';
import { priceOf } from '../../main/providers/prices';
import { Agent, createWorld, startEngine } from '../support/agent';
import { listOf, startServer } from './server';

const usage = { input: 100_000, output: 100_000, cacheRead: 0, cacheWrite: 0 };

async function setUp(routesOf, environment = {}) {
  const world = await createWorld({ api: null, git: false, models: ['scripted', 'team-chat'] });
  const server = await startServer(routesOf((path) => ({ forward: world.model.url + path })));
  onTestFinished(server.close);
  Object.assign(world.environment, environment);
  const engine = await startEngine(world);
  const open = (model) => Agent.open(world, engine, { choices: { model } });
  return { world, server, open, client: engine.connect() };
}

/** Asks no server. */
async function endpointsWith(environment, providers) {
  const world = await createWorld({ api: null, git: false, settings: { providers } });
  const variables = { ...world.environment, ...environment };
  return new Models().endpoints(await loadConfiguration(new Home(variables), variables));
}

test.each([
  ['gemini', 'GEMINI_API_KEY', 'https://generativelanguage.googleapis.com/v1beta/openai'],
  ['deepseek', 'DEEPSEEK_API_KEY', 'https://api.deepseek.com'],
  ['mistral', 'MISTRAL_API_KEY', 'https://api.mistral.ai/v1'],
  ['xai', 'XAI_API_KEY', 'https://api.x.ai/v1'],
  ['groq', 'GROQ_API_KEY', 'https://api.groq.com/openai/v1'],
  ['moonshot', 'MOONSHOT_API_KEY', 'https://api.moonshot.ai/v1'],
])('%s needs only %s, and comes after a local model', async (name, variable, baseUrl) => {
  const endpoints = await endpointsWith({ [variable]: 'dummy-key' });
  const at = (wanted) => endpoints.findIndex((endpoint) => endpoint.name === wanted);
  expect(endpoints[at(name)]).toMatchObject({ baseUrl, key: 'dummy-key', service: name });
  expect(at(name)).toBeGreaterThan(at('ollama'));
});

test("an endpoint that has a service's name stays the user's own, and gets no key", async () => {
  const [mine] = await endpointsWith(
    { MISTRAL_API_KEY: 'dummy-key' },
    { mistral: { baseUrl: 'http://localhost:8080' } },
  );
  expect(mine).toMatchObject({ name: 'mistral', kind: 'own', needsDetection: true });
  expect([mine.keyName, mine.service]).toEqual([undefined, undefined]);
});

// OpenRouter sends each price, and a plan has none.
test.each(
  [...PRESETS].filter(([name, { preferredModel }]) => preferredModel && !/router|codex/.test(name)),
)('the default model of %s has a price', async (name, { preferredModel }) => {
  expect((await priceOf({ model: `${name}/${preferredModel}` }, usage, {})).cost).toBeGreaterThan(
    0,
  );
});

test('the newest models have their windows, and their prices for long prompts', async () => {
  expect(await tabulatedModel({ id: 'claude-sonnet-5-6' }, usage)).toEqual({
    window: 1_000_000,
    cost: 1.2,
  });
  const long = { ...usage, input: 500_000 };
  const sol = await tabulatedModel({ id: 'gpt-6.2-sol-2026-11-20', providerId: 'openai' }, long);
  expect(sol).toEqual({ window: 1_050_000, cost: 3.5 });
});

test.each([
  'https://shop.openai.azure.com',
  'shop.openai.azure.com/openai/v1/',
  'https://shop.openai.azure.com/openai/deployments/x/chat/completions?api-version=2025-01-01-preview',
])('%s leads to the one address of the resource', (typed) => {
  expect(azureAddress(baseUrlFrom(typed))).toBe('https://shop.openai.azure.com/openai/v1');
});

const likeAzure = (deployments) => (forward) => ({
  'GET /openai/v1/models': ({ headers }) =>
    headers.authorization === 'Bearer dummy-azure'
      ? listOf('gpt-6.2-sol')
      : { status: 401, body: {} },
  'GET /openai/deployments': ({ headers }) =>
    deployments && headers['api-key'] === 'dummy-azure'
      ? { data: deployments }
      : { status: 404, body: {} },
  'POST /openai/v1/responses': forward('/v1/responses'),
  'POST /openai/v1/chat/completions': forward('/v1/chat/completions'),
});

test("Azure offers its deployments, each with its model's window and API", async () => {
  const { server, client, open } = await setUp(
    likeAzure([
      { id: 'scripted', model: 'gpt-6.2-sol' },
      { id: 'team-chat', model: 'DeepSeek-V3.2' },
      { id: 'vectors', model: 'text-embedding-3-large' },
    ]),
  );
  const connect = (key) =>
    client.call('endpoint/add', { name: 'azure', service: 'azure', address: server.url, key });
  await expect(connect('dummy-wrong')).rejects.toThrow('refused the key');
  expect((await connect('dummy-azure')).models).toMatchObject([
    { id: 'scripted' },
    { id: 'team-chat' },
  ]);
  const agent = await open('azure/scripted');
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect(agent.state.contextWindow).toBe(1_050_000);
  await (await open('azure/team-chat')).run('Go');
  expect(
    ['responses', 'chat/completions'].map((path) => server.count(`POST /openai/v1/${path}`)),
  ).toEqual([1, 1]);
});

test('Azure works from its two variables, also where it will not list its deployments', async () => {
  const { world, server } = await setUp(likeAzure());
  const environment = {
    AZURE_OPENAI_ENDPOINT: `${server.url}/`,
    AZURE_OPENAI_API_KEY: 'dummy-azure',
  };
  expect(await world.run(['-p', 'Go', '-m', 'azure/team-chat'], { environment })).toMatchObject({
    status: 0,
  });
  expect(server.count('POST /openai/v1/responses')).toBe(1);
});

test('LM Studio is left alone until it is connected, and then costs nothing', async () => {
  const { server, client, open } = await setUp((forward) => ({
    'GET /v1/models': listOf('scripted'),
    'GET /api/v0/models': { data: [{ id: 'scripted', loaded_context_length: 16_384 }] },
    'POST /v1/chat/completions': forward('/v1/chat/completions'),
  }));
  const before = (await client.call('provider/list', {})).find(({ name }) => name === 'lmstudio');
  expect(before).toMatchObject({ state: 'needs_address', baseUrl: 'http://localhost:1234' });
  await expect(client.call('model/test', { model: 'lmstudio/scripted' })).rejects.toThrow(
    'Press Connect',
  );
  await client.call('endpoint/add', { name: 'lmstudio', service: 'lmstudio', address: server.url });
  const agent = await open('lmstudio/scripted');
  await agent.run('Go');
  expect(agent.state.contextWindow).toBe(16_384);
  expect((await client.call('usage/report', { days: 2 })).total).toMatchObject({
    requests: 1,
    cost: 0,
  });
});

test.each([
  ['a bare list', undefined, [{ id: 'large' }], [{ id: 'large' }]],
  [
    "Gemini's",
    'gemini',
    listOf(
      'models/gemini-2.5-pro',
      'models/gemini-embedding-001',
      'models/veo-3',
      'models/gemini-3.8-flash',
    ),
    [{ id: 'gemini-3.8-flash' }, { id: 'gemini-2.5-pro' }],
  ],
  [
    "Mistral's",
    'mistral',
    listOf(
      { id: 'mistral-embed', capabilities: { completion_chat: false } },
      { id: 'codestral', max_context_length: 256_000, capabilities: { function_calling: true } },
    ),
    [{ id: 'codestral', contextWindow: 256_000, tools: true }],
  ],
])(
  '%s is read, from behind a firewall that wants a user agent',
  async (_, service, list, models) => {
    const { server, client } = await setUp(() => ({
      'GET /v1/models': ({ headers }) => (headers['user-agent'] ? list : { status: 403, body: {} }),
    }));
    const added = await client.call('endpoint/add', { name: 'mine', service, address: server.url });
    expect(added.models).toMatchObject(models);
  },
);

test.each([
  [
    'a Modelfile',
    'scripted',
    'stop "x"\nnum_ctx      40000',
    { OLLAMA_CONTEXT_LENGTH: '9000' },
    40_000,
  ],
  ["Ollama's own variable", 'scripted', undefined, { OLLAMA_CONTEXT_LENGTH: '9000' }, 9000],
  ['OLLAMA_NUM_CTX', 'scripted', 'num_ctx 40000', { OLLAMA_NUM_CTX: '12000' }, 12_000],
  ["the model's maximum", 'scripted', 'num_ctx 1e+06', {}, 262_144],
  ['the cloud', 'large:cloud', undefined, { OLLAMA_CONTEXT_LENGTH: '9000' }, 262_144],
])("Ollama's window is that of %s", async (_, name, parameters, environment, window) => {
  const model_info = { 'general.architecture': 'x', 'x.context_length': 262_144 };
  const routes = () => ({
    'GET /api/tags': { models: [{ name }] },
    'POST /api/show': { capabilities: ['tools'], model_info, parameters },
    'POST /api/chat': { message: { content: 'Hi' }, done: true },
  });
  const { world, server, open, client } = await setUp(routes, environment);
  world.configure({ providers: { ollama: { baseUrl: server.url } } });
  await (await open(`ollama/${name}`)).run('Go');
  const { body } = server.requests.find(({ route }) => route === 'POST /api/chat');
  expect(JSON.parse(body).options.num_ctx).toBe(window);
  expect((await client.call('model/list', {})).models).toMatchObject([{ contextWindow: window }]);
});
