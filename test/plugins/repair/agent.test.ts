import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCalls, startAgent } from '../../support/agent';
import { APIS, call, calls, jsonLines, says } from '../../support/world';

const loggedCall = (agent) =>
  jsonLines(readFileSync(agent.state.path, 'utf8'))
    .flatMap(({ message }) => message?.content ?? [])
    .find(({ type }) => type === 'tool_call');
const streamed = (agent, kind) =>
  agent.events.flatMap(({ block }) => (block?.kind === kind ? block.text : [])).join('');

test('cards, rows and later requests have the mended call, and the log the original', async () => {
  const written = "{'file_path': 'a.txt', 'content': 'x'}";
  const agent = await startAgent({ mode: 'review', script: [calls('write_file', written)] });
  const args = { path: 'a.txt', content: 'x' };
  await agent.send('Go');
  expect(await agent.approval()).toMatchObject({ tool: 'write', args });
  await agent.answer('allow');
  await agent.ended();
  expect(agent.rows[1]).toMatchObject({ tool: 'write', toolKind: 'edit', summary: 'a.txt', args });
  const replayed = agent.requests[1].body.messages.at(-2).tool_calls[0].function;
  expect(replayed).toEqual({ name: 'write', arguments: JSON.stringify(args) });
  expect(agent.world.results[0]).toMatch(
    /Created.*mended: Python spelling.*"file_path" is "path"/s,
  );
  expect(loggedCall(agent).original).toEqual({ name: 'write_file', arguments: written });
});

test('rules see the mended call', async () => {
  const world = await runCalls([calls('cat', '{file: "hidden.txt"}')], {
    files: { 'hidden.txt': 'the-content' },
    settings: { permissions: { deny: ['read(hidden.txt)'] } },
  });
  expect(world.results[0]).toMatch(/^Refused.*read\(hidden.txt\)/);
});

test.each(APIS)('over %s, printed thinking and calls end up in their places', async (api) => {
  const printed = '<tool_call>{"name": "read", "arguments": {"path": "a.txt"}}</tool_call>';
  const script = [{ text: `<think>Hm.</think>Reading.\n${printed}`, chunkChars: 3 }, says('Done')];
  const agent = await startAgent({ api, script, files: { 'a.txt': 'the-content' } });
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect(agent.world.results[0]).toContain('the-content');
  expect(agent.rows.map(({ kind }) => kind)).toEqual(['user', 'thinking', 'text', 'tool', 'text']);
  expect([streamed(agent, 'thinking'), streamed(agent, 'text')]).toEqual(['Hm.', 'Reading.\nDone']);
  expect(loggedCall(agent).printed).toBe(printed);
});

test('only a model that prints its calls hears, once, that a quoted one did not run', async () => {
  const printed = '{"name": "read", "arguments": {"path": "a.txt"}}';
  const quoted = says(`For example:\n\n${printed}`);
  const script = [quoted, says(printed), quoted, quoted];
  const agent = await startAgent({ script, files: { 'a.txt': 'x' } });
  await agent.run('Explain');
  expect(agent.requests).toHaveLength(1);
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect(agent.requests).toHaveLength(4);
  expect(agent.requests[3].userTexts.at(-1)).toContain('none ran');
});

test('no call that was cut runs, and the model hears why', async () => {
  const open = '{"path": "a.txt", "content": "x"';
  const world = await runCalls([
    { toolCalls: [call('write', open), call('write', open)], stop: 'length' },
    { text: `<tool_call>{"name": "write", "arguments": ${open}}}`, stop: 'length' },
    says('<tool_call>{"name": "write", "arguments": {"path": "a.txt", "content": "x</tool_call>'),
    says('<function=write>\n<parameter=path>\na.txt\n</parameter>\n<parameter=content>\nx'),
  ]);
  expect(world.has('a.txt')).toBe(false);
  const reasons = world.results.map((text) => /output limit|not valid JSON/.exec(text)?.[0]);
  expect(reasons).toEqual([...Array(3).fill('output limit'), ...Array(2).fill('not valid JSON')]);
});

test('a stream filter that fails is reported, and the reply is still shown', async () => {
  const write = () => {
    throw new Error('broken');
  };
  const plugins = { test: (api) => api.on('stream_start', () => ({ filter: { write } })) };
  const agent = await startAgent({ plugins, script: [{ text: 'Hello', chunkChars: 1 }] });
  await agent.run('Go');
  expect(streamed(agent, 'text')).toBe('Hello');
  expect(agent.rows.filter(({ text }) => text.includes('broken'))).toHaveLength(1);
});
