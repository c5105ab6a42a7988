// Against the servers that the protocol's makers publish.
import { expect, test } from 'vitest';
import { call, calls, says } from '../support/world';
import { answerQuestion, referenceServer, startWith, viewOf } from './support';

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
