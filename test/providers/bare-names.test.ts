import { expect, onTestFinished, test } from 'vitest';
import { namesOf, overrideOf } from '../../main/providers/names';
import { Agent, createWorld, startEngine } from '../support/agent';
import { startScriptedModel } from '../support/scripted-model/server.mjs';

const offering = (name, ids, more) => ({
  name,
  api: 'openai-chat',
  kind: 'own',
  models: ids.map((id) => ({ id })),
  ...more,
});
const OPENAI = { kind: 'preset', keyName: 'OPENAI_API_KEY' };
const PROVIDERS = [
  offering('openai', ['gpt'], OPENAI),
  offering('openai-chat', ['gpt'], OPENAI),
  offering('anthropic', ['haiku-20251001']),
  offering('gateway', ['*', 'coder', 'org/large']),
  offering('ollama', ['coder:latest', 'coder:7b', 'tiny:latest'], { api: 'ollama' }),
];

test.each([
  ['gpt', ['openai/gpt']],
  ['haiku', ['anthropic/haiku']],
  ['tiny', ['ollama/tiny:latest']],
  ['coder:7b', ['ollama/coder:7b']],
  ['coder', ['gateway/coder', 'ollama/coder:latest']],
  ['org/large', ['gateway/org/large']],
  ['absent', []],
])('%s is %j', (id, names) => expect(namesOf(id, PROVIDERS)).toEqual(names));

test('an override under the full name wins over one under the id', () => {
  const modelOverrides = {
    tiny: { contextWindow: 2048, images: true },
    'a/tiny': { images: false },
  };
  expect(
    ['a/tiny', 'b/tiny:latest', 'a/constructor'].map((name) =>
      overrideOf({ modelOverrides }, name),
    ),
  ).toEqual([{ contextWindow: 2048, images: false }, modelOverrides.tiny, undefined]);
});

/** `test` has scripted and shared. `attic` has shared, large and org/small. */
async function start(settings = {}, params = {}) {
  const world = await createWorld({ models: ['scripted', 'shared'] });
  const attic = await startScriptedModel({ models: ['shared', 'large', 'org/small'] });
  onTestFinished(() => attic.close());
  const provider = { ...world.provider('openai-chat'), baseUrl: `${attic.url}/v1` };
  world.configure({ providers: { ...world.settings.providers, attic: provider }, ...settings });
  return { attic, agent: await Agent.open(world, await startEngine(world), params) };
}

test('a flag and /model take a name alone, and the session keeps the full one', async () => {
  const { agent, attic } = await start({}, { choices: { model: 'org/small' } });
  expect(agent.state.model).toBe('attic/org/small');
  await agent.send('/model large');
  expect(agent.state.model).toBe('attic/large');
  await expect(agent.send('/model shared')).rejects.toThrow('Name one: test/shared, attic/shared.');
  await expect(agent.send('/model lerge')).rejects.toThrow(
    'No list came from ollama. Did you mean attic/large?',
  );
  await agent.run('Go');
  expect([attic.requests.map(({ body }) => body.model), agent.requests]).toEqual([['large'], []]);
});

test('the settings take a name alone, for the model, the favourites and an override', async () => {
  const modelOverrides = { large: { contextWindow: 50_000 } };
  const { agent } = await start({ model: 'large', models: ['large'], modelOverrides });
  await agent.run('Go');
  expect(agent.state).toMatchObject({ model: 'attic/large', contextWindow: 50_000, warnings: [] });
  const favourites = async () =>
    (await agent.call('model/list')).models.filter(({ favourite }) => favourite);
  expect(await favourites()).toMatchObject([{ name: 'attic/large' }]);
  await agent.client.call('model/favourite', { model: 'attic/large', favourite: false });
  expect(await favourites()).toEqual([]);
});

test.each([
  ['shared', 'Name one: test/shared, attic/shared.'],
  // As after the provider `org` was removed.
  ['org/small', 'There is no provider "org". Did you mean attic/org/small?'],
])('with %s in the settings, nothing is sent', async (model, reason) => {
  const { agent, attic } = await start({ model });
  await expect(agent.send('Go')).rejects.toThrow(reason);
  expect([attic.requests, agent.requests]).toEqual([[], []]);
});

test('a race takes names alone, and makes no worktree for one that is ambiguous', async () => {
  const { agent } = await start();
  const folder = agent.world.project;
  const race = (models) => agent.client.call('race/start', { folder, prompt: 'Go', models });
  await expect(race(['large', 'shared'])).rejects.toThrow('Several providers');
  expect(await agent.client.call('worktree/list', { folder })).toEqual([]);
  const { id: raceId, attempts } = await race(['large', 'scripted']);
  expect(attempts.map(({ model }) => model)).toEqual(['attic/large', 'test/scripted']);
  await agent.client.call('race/result', { folder, raceId });
});

test("a project that is not trusted cannot pick a provider by a model's name", async () => {
  const files = {
    '.coppice/config.json': '{ "model": "test" }',
    '.coppice/agents/far.md': '---\ndescription: Far\nmodel: large\n---\nWork.',
  };
  const world = await createWorld({
    files,
    models: ['scripted', 'large'],
    script: [
      {
        toolCalls: [{ name: 'task', args: { agent: 'far', description: 'Look', prompt: 'Look' } }],
      },
    ],
  });
  const attic = await startScriptedModel({ models: ['large', 'test'] });
  onTestFinished(() => attic.close());
  const provider = { ...world.provider('openai-chat'), baseUrl: `${attic.url}/v1` };
  world.configure({ providers: { ...world.settings.providers, attic: provider } });
  const agent = await Agent.open(world, await startEngine(world), { choices: { mode: 'auto' } });
  await agent.run('Go');
  expect(agent.requests.map(({ body }) => body.model)).toEqual(['scripted', 'large', 'scripted']);
  expect(attic.requests).toEqual([]);
});
