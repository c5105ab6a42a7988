import { expect, test } from 'vitest';
import { Agent, createWorld, startEngine } from '../support/agent';
import { says } from '../support/world';

const script = ({ headers }) =>
  headers.authorization === 'Bearer dummy-new' ? says('In.') : { status: 401 };

async function start(provider, environment = {}) {
  const world = await createWorld({ git: false, script });
  Object.assign(world.environment, environment);
  world.configure({ providers: { test: { ...world.provider('openai-chat'), ...provider } } });
  return Agent.open(world, await startEngine(world));
}

async function expectToBeMended(agent) {
  const { keyProvider: provider } = agent.rows.at(-1);
  await agent.call('provider/saveKey', { provider, key: 'dummy-new' });
  await agent.call('session/continue');
  expect(await agent.ended()).toEqual({ cause: 'done' });
}

test('a key that was entered in the window is replaced there, and the turn goes on', async () => {
  const agent = await start({}, { TEST_KEY: '' });
  await agent.call('provider/saveKey', { provider: 'test', key: 'dummy-old' });
  expect((await agent.run('Go')).error).toMatch(
    /saved in .*\.env was refused. Enter another in the window/,
  );
  await expectToBeMended(agent);
});

test('an endpoint that was added without a key takes one once it asks', async () => {
  const agent = await start({ apiKeyEnv: undefined });
  expect((await agent.run('Go')).error).toContain('test wants a key. Enter one in the window');
  await expectToBeMended(agent);
  expect(agent.world.read('../.coppice/config.json')).not.toContain('dummy-new');
});

test.each([
  ['TEST_KEY in the environment', {}],
  [
    '"providers.test.headers"',
    { apiKeyEnv: undefined, headers: { Authorization: 'Bearer dummy-old' } },
  ],
])('no field is offered for a key that %s would overrule', async (source, provider) => {
  const { error, keyProvider } = await (await start(provider)).run('Go');
  expect([error, keyProvider]).toEqual([expect.stringContaining(`Check ${source}`), undefined]);
});
