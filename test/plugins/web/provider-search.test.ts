import { describe, expect, test } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { calls, says } from '../../support/world';

const SEARCH = calls('web_search', { query: 'vite 9' });
const PAGES = [
  { url: 'https://vite.example/9', title: 'Vite 9' },
  { url: 'https://news.example/vite', title: 'News' },
];
const FOUND = {
  text: 'It came in May.',
  searches: [{ query: 'vite 9', pages: PAGES }, { query: 'vite' }],
};

async function start(api, service, script, { mode = 'auto', settings = {}, dialect } = {}) {
  const world = await createWorld({ api, script });
  world.configure({
    providers: { test: { ...world.provider(api), service, dialect } },
    modelOverrides: {
      'test/scripted': { contextWindow: 200_000, price: { input: 0.001, output: 0 } },
    },
    ...settings,
  });
  return Agent.open(world, await startEngine(world), { choices: { mode } });
}

describe.each([
  ['anthropic', 'anthropic'],
  ['openai-responses', 'openai'],
])('%s', (api, service) => {
  test('searches with no set-up, in plan mode too once the user agrees', async () => {
    const agent = await start(api, service, [SEARCH, FOUND, says('Done')], { mode: 'plan' });
    await agent.send('A private matter');
    await agent.answer('allow');
    await agent.ended();
    expect(agent.requests[0].toolNames).toContain('web_search');
    expect(agent.requests[1].userTexts).toEqual(['vite 9']);
    expect(agent.world.results[0]).toMatch(
      /^It came in May\.\n\nSources:\nhttps:\/\/vite.example\/9 Vite 9\nhttps:\/\/news.example\/vite( News)?$/,
    );
  });

  test('each search counts in the usage and against the budget', async () => {
    const agent = await start(api, service, [SEARCH, FOUND], {
      settings: { budget: { perRun: 0.015 } },
    });
    expect(JSON.stringify(await agent.run('Go'))).toContain('this run has cost $0.02');
    const { purposes } = await agent.client.call('usage/report', { days: 1 });
    expect(purposes.find(({ purpose }) => purpose === 'search').knownCost).toBeCloseTo(0.02, 3);
  });

  test('a server that only speaks the API is not taken to search, unless the user says so', async () => {
    const offers = async (dialect) => {
      const agent = await start(api, undefined, [], { dialect });
      await agent.run('Go');
      return agent.requests[0].toolNames.includes('web_search');
    };
    expect([await offers(), await offers({ send: { web_search: true } })]).toEqual([false, true]);
  });
});

test('a failed search is not passed off as a finding', async () => {
  const failed = {
    text: 'In May, I think.',
    searches: [{ query: 'vite 9', error: 'unavailable' }],
  };
  const refused = { status: 400, error: 'Web search is not enabled for this organization' };
  const agent = await start('anthropic', 'anthropic', [SEARCH, failed, SEARCH, refused]);
  await agent.run('Go');
  expect(agent.world.results).toEqual([
    expect.stringMatching(/^No page was found[^]*failed: unavailable/),
    expect.stringContaining('not enabled'),
  ]);
});
