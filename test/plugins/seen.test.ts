import { readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Agent, runCalls, startAgent, startEngine } from '../support/agent';
import { calls, says } from '../support/world';
import { toolbox } from './tools';

const read = calls('read', { path: 'a.txt' });
const write = calls('write', { path: 'a.txt', content: 'theirs\n' });
const edit = calls('edit', { path: 'a.txt', old_string: 'one', new_string: 'uno' });
const files = { 'a.txt': 'one\n' };

test('a file that was never read takes only an exact, unique edit, and stays unread', async () => {
  const change = (old_string, more) =>
    calls('edit', { path: 'a.txt', old_string, new_string: 'x', ...more });
  const steps = [write, change('  one'), change('o', { replace_all: true }), edit, write];
  const world = await runCalls(steps, { files: { 'a.txt': 'one\ntwo\n' } });
  const refused = expect.stringContaining('Read it first');
  expect(world.results).toEqual([
    refused,
    refused,
    refused,
    'Edited a.txt.\n1\tuno\n2\ttwo',
    refused,
  ]);
  expect(world.read('a.txt')).toBe('uno\ntwo\n');
});

test('an edit that matches nothing in an unread file is shown the closest line', async () => {
  const miss = { path: 'a.txt', old_string: 'return a + b;', new_string: 'x' };
  const box = toolbox({ 'a.txt': 'one\nreturn a - b;\n' });
  expect(await box.run('edit', miss)).toMatch(/comes closest:\n2\treturn a - b;/);
});

test('an edit gives away nothing of a file that may not be read', async () => {
  const box = toolbox(files, { mayRead: () => false });
  const guess = (old_string) => box.run('edit', { path: 'a.txt', old_string, new_string: 'x' });
  expect(await guess('one')).toBe(await guess('two'));
  const outside = { path: box.path('a.txt'), old_string: 'one', new_string: 'x' };
  expect(await toolbox().run('edit', outside)).toContain('Read it first');
  expect(box.text('a.txt')).toBe('one\n');
});

test.each([
  [write, 'has changed since you read it', 'one\nmine\n'],
  [edit, 'had changed since you read it', 'uno\nmine\n'],
])('a save while the approval waits is kept (%#)', async (step, said, content) => {
  const agent = await startAgent({ files, mode: 'review', script: [read, step] });
  await agent.send('Go');
  await agent.approval();
  agent.world.write('a.txt', 'one\nmine\n');
  await agent.answer('allow');
  await expect.poll(() => agent.world.results[1]).toContain(said);
  expect(agent.world.read('a.txt')).toBe(content);
});

test("a mention counts as a read, and so do the agent's own changes", async () => {
  const agent = await startAgent({ files, script: [edit, write] });
  await agent.run('Change @a.txt');
  expect(agent.world.results).toEqual(['Edited a.txt.\n1\tuno', 'Replaced a.txt.']);
});

test('what was read is known after a resume, and is logged once', async () => {
  const first = await startAgent({ files, script: [read, read, says('Read.'), write] });
  await first.run('Read');
  await first.engine.close();
  const { world } = first;
  expect(readFileSync(first.state.path, 'utf8').match(/files\.seen/g)).toHaveLength(1);
  const second = await Agent.open(world, await startEngine(world), { resume: first.id });
  await second.run('Write');
  expect(world.read('a.txt')).toBe('theirs\n');
});

test('content counts, not the time or the name that it was read by', async () => {
  const box = toolbox(files);
  symlinkSync('a.txt', box.path('link'));
  await box.run('read', { path: 'link' });
  utimesSync(box.path('a.txt'), 1, 1);
  expect(await box.run('write', { path: 'a.txt', content: 'two\n' })).toBe('Replaced a.txt.');
});

test('of two changes at once, one is refused', async () => {
  const box = toolbox(files);
  const change = (text) =>
    box.context.files.write('a.txt', Buffer.from(text), { replacing: Buffer.from('one\n') });
  const outcomes = await Promise.allSettled([change('two\n'), change('six\n')]);
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
});
