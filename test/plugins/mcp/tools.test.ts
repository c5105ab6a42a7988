// What reaches the model: from the protocol's reference servers, and through `tool_search`.
import { expect, test } from 'vitest';
import { rank } from '../../../main/plugins/tool-search/ranking';
import { Agent, startEngine } from '../../support/agent';
import { call, calls, says } from '../../support/world';
import {
  answerQuestion,
  endpoint,
  referenceServer,
  serverTools,
  settled,
  startWith,
  viewOf,
} from './support';
import { manyTools, toolNamed } from './untidy.mjs';

test('server-everything: tools, images, resources, prompts and forms', async () => {
  const uri = 'demo://resource/dynamic/text/7';
  const toolCalls = [
    call('mcp__all__get-sum', { a: 2, b: 3 }),
    call('mcp__all__get-tiny-image'),
    call('mcp__all__resources_list'),
    call('mcp__all__resources_read', { uri }),
    call('mcp__all__get-resource-links', { count: 1 }),
    call('mcp__all__get-roots-list'),
    call('mcp__all__resources_read', { uri: 'demo://nothing' }),
  ];
  const form = calls('mcp__all__trigger-elicitation-request');
  const agent = await startWith(
    { all: { ...referenceServer('everything'), roots: true } },
    { api: 'anthropic', script: [{ toolCalls }, says('Done.'), says('Sunny.'), form] },
  );
  await agent.run('Go');
  expect(agent.world.results).toEqual([
    expect.stringContaining('is 5'),
    expect.stringContaining('image'),
    expect.stringMatching(/demo:\/\/resource\/static[^]*\{resourceId\}/),
    expect.stringContaining(`Resource ${uri}:\nResource 7`),
    expect.stringContaining('Resource link: demo://'),
    expect.stringContaining(agent.world.project),
    expect.stringMatching(/MCP server "all".*not found/),
  ]);
  expect(JSON.stringify(agent.requests[1].body)).toContain('"media_type":"image/png"');

  const text = '/mcp__all__completable-prompt Eng';
  expect(JSON.stringify(await agent.call('session/complete', { text }))).toContain('Engineering');
  await agent.run('/mcp__all__args-prompt "San Jose" state=CA');
  expect(agent.requests[2].userTexts.at(-1)).toContain('San Jose, CA');

  await agent.send('Ask me');
  await answerQuestion(agent, 'The MCP server all asks', undefined);
  await agent.ended();
  expect(agent.world.results.at(-1)).toContain('declined');
  expect([agent.requests.filter(({ rejected }) => rejected), agent.state.warnings]).toEqual([
    [],
    [],
  ]);
});

test('server-filesystem: only what is marked read-only runs in plan mode', async () => {
  const script = [
    calls('mcp__files__read_text_file', { path: 'a.txt' }),
    calls('mcp__files__write_file', { path: 'b.txt', content: 'b' }),
    says('Planned.'),
    calls('mcp__files__write_file', { path: 'b.txt', content: 'b' }),
  ];
  const agent = await startWith(
    { files: referenceServer('filesystem', '.') },
    { mode: 'plan', files: { 'a.txt': 'plover' }, script },
  );
  await agent.run('Go');
  expect([agent.world.results[0], agent.world.has('b.txt')]).toEqual(['plover', false]);

  await agent.call('session/choose', { choices: { mode: 'edits' } });
  await agent.send('Now write');
  expect((await agent.approval()).tool).toBe('mcp__files__write_file');
  await agent.answer('allow');
  await agent.ended();
  expect(agent.world.read('b.txt')).toBe('b');
  expect((await viewOf(agent, '/mcp tools')).text).toContain('__read_text_file (read-only)\n');
});

const search = (query) => calls('tool_search', { query });

test('200 tools add under 1,000 bytes to a request, and so do 2,000', async () => {
  const bytes = [];
  for (const count of [0, 200, 2000]) {
    const { url } = await endpoint({
      tools: manyTools(count),
      instructions: 'Be brief. '.repeat(99),
    });
    const agent = await startWith({ t: { url } }, { script: [search('exporting invoices')] });
    await agent.run('Go');
    bytes.push(agent.requests[0].bytes);
    if (count === 0) continue;
    expect(agent.world.results[0]).toMatch(/^Loaded mcp__t__export_invoice:[^]*Be brief/);
    expect(serverTools(agent.requests[1])).toContain('mcp__t__export_invoice');
  }
  expect(bytes[1] - bytes[0]).toBeLessThan(1000);
  expect(bytes[2]).toBe(bytes[1]);
});

test('a few tools are offered outright, unless they are large, and alwaysLoad holds', async () => {
  const { url } = await endpoint({ tools: ['a', 'b'], instructions: 'Call a first.' });
  const agent = await startWith({ t: { url, alwaysLoad: ['b'] } });
  await agent.run('Go');
  expect(serverTools(agent.requests[0])).toEqual(['mcp__t__a', 'mcp__t__b']);
  expect(agent.requests[0].system).toContain('Call a first.');
  agent.world.configure({ toolSearch: { windowShare: 0.001 } });
  await agent.run('Go');
  expect(serverTools(agent.requests[1])).toEqual(['mcp__t__b']);
});

test('loaded tools survive a compaction and a resume', async () => {
  const { url } = await endpoint({ tools: manyTools(100) });
  const script = (_request, index) =>
    index === 0 ? search('mcp__t__get_user, mcp__t__list_team') : says('Fine. '.repeat(50));
  const agent = await startWith({ t: { url } }, { script });
  const { world, requests } = agent;
  const loaded = ['mcp__t__get_user', 'mcp__t__list_team'];
  await agent.run('Go');
  await agent.run('More');
  await agent.run('/compact');
  await agent.run('After');
  expect([requests.at(-1).toolResults, serverTools(requests.at(-1))]).toEqual([[], loaded]);
  await agent.engine.close();
  const resumed = await settled(
    await Agent.open(world, await startEngine(world), { latest: true }),
  );
  await resumed.run('Resumed');
  expect([requests.at(-1).userTexts.at(-1), serverTools(requests.at(-1))]).toEqual([
    expect.stringContaining('Resumed'),
    loaded,
  ]);
});

test('a deferred tool runs by name, wrong arguments load it, a miss gives samples', async () => {
  const strict = toolNamed('strict', { inputSchema: { required: ['id'] } });
  const { url } = await endpoint({ tools: [strict, ...manyTools(100)] });
  const script = [calls('mcp__t__get_user'), calls('mcp__t__strict'), search('zebra')];
  const agent = await startWith({ t: { url } }, { script });
  await agent.run('Go');
  expect(agent.world.results).toEqual([
    'called <get_user> {}',
    expect.stringContaining('Wrong arguments'),
    expect.stringMatching(/No tool matches.*mcp__t__/),
  ]);
  expect(serverTools(agent.requests.at(-1))).toContain('mcp__t__strict');
});

test('in a small window the tools loaded first give way to those loaded last', async () => {
  const tools = ['one', 'two', 'six'].map((name) =>
    toolNamed(name, { description: 'word '.repeat(400) }),
  );
  const { url } = await endpoint({ tools });
  const settings = { modelOverrides: { 'test/scripted': { contextWindow: 7000 } } };
  const script = tools.map(({ name }) => search(`mcp__t__${name}`));
  const agent = await startWith({ t: { url } }, { script, settings });
  await agent.run('Go');
  expect(serverTools(agent.requests.at(-1))).toEqual(['mcp__t__six', 'mcp__t__two']);
});

const LISTED = Object.entries({
  mcp__github__get_issue: 'Get the details of an issue.',
  mcp__github__get_issue_comments: 'Get the comments on an issue.',
  mcp__github__createPullRequest: 'Propose a change.',
  mcp__jira__get_issue: 'Get the details of an issue.',
  mcp__db__run: 'Run a SQL query.',
  mcp__wiki__find: 'ページを検索します',
}).map(([name, description]) => ({ name, description, parameters: {} }));

test.each([
  ['get a GitHub issue', 'mcp__github__get_issue'],
  ['jira issues', 'mcp__jira__get_issue'],
  ['comment', 'mcp__github__get_issue_comments'],
  ['creating pull requests', 'mcp__github__createPullRequest'],
  ['queries', 'mcp__db__run'],
  ['prop', 'mcp__github__createPullRequest'],
  ['wikipedia', 'mcp__wiki__find'],
  ['検索', 'mcp__wiki__find'],
  ['the (.*', undefined],
])('"%s" ranks %s first', (query, name) => {
  expect(rank(query, LISTED)[0]?.tool.name).toBe(name);
});
