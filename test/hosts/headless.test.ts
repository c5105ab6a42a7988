import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createWorld } from '../support/agent';
import { calls, FAILING_PROJECT, FIX, jsonLines, says } from '../support/world';

const CONTROLLED = [
  '-p',
  'Go',
  '--permission',
  'review',
  '--output',
  'jsonl',
  '--control',
  'stdio',
];
const touch = (name) => calls('bash', { command: `touch ${name}` });

test('the answer goes to stdout, and progress and the session id to stderr', async () => {
  const world = await createWorld({ files: FAILING_PROJECT, script: FIX });
  const { status, stdout, stderr } = await world.run(['-p', 'Fix it', '--permission', 'auto']);
  expect([status, stdout]).toEqual([0, 'Fixed: `sum` subtracted.\n']);
  const [{ id }] = JSON.parse((await world.run(['sessions', 'list', '--json'])).stdout);
  expect(stderr).toContain(id);
  expect(stderr).toContain('> bash node check.js');
  expect(world.git('status', '--porcelain')).toBe(' M sum.js\n');
});

test('events start with the session and end with the cause', async () => {
  const world = await createWorld({ script: [calls('glob', { pattern: '*' })] });
  const { status, stdout } = await world.run(['-p', 'Go', '--output', 'jsonl', '--max-turns', '1']);
  const events = jsonLines(stdout);
  expect(events.map(({ type }) => type)).toEqual([
    'session',
    'reply',
    'tool_call',
    'tool_result',
    'agent_end',
  ]);
  expect([status, events.at(-1).cause]).toEqual([1, 'max_turns']);
});

test('with nobody to ask, a call is refused and the model is told why', async () => {
  const world = await createWorld({ script: [touch('a')] });
  await world.run(['-p', 'Go', '--permission', 'review']);
  expect([world.has('a'), world.results[0]]).toEqual([
    false,
    expect.stringContaining('nobody is here'),
  ]);
});

test('a parent approves, denies, steers and is told of unreadable lines', async () => {
  const world = await createWorld({ script: [touch('a'), touch('a'), touch('b')] });
  const run = world.start(CONTROLLED);
  const first = await run.next('approval_request');
  expect(first).toMatchObject({ tool: 'bash', args: { command: 'touch a' }, cwd: world.project });
  run.child.stdin.write('nonsense\n');
  await run.next('control_error');
  run.tell({ type: 'approval', id: first.id, decision: 'always' });
  const second = await run.next('approval_request');
  run.tell({ type: 'message', text: 'One more thing' });
  run.tell({ type: 'approval', id: second.id, decision: 'deny', feedback: 'Not b' });
  expect((await run.ended).status).toBe(0);
  expect([world.has('a'), world.has('b'), world.results[2]]).toEqual([
    true,
    false,
    expect.stringContaining('Not b'),
  ]);
  expect(world.model.requests.at(-1).userTexts).toEqual(['Go', 'One more thing']);
});

test('abort cancels a waiting approval', async () => {
  const run = (await createWorld({ script: [touch('a')] })).start(CONTROLLED);
  const { id } = await run.next('approval_request');
  run.tell({ type: 'abort' });
  expect((await run.next('approval_cancelled')).id).toBe(id);
  expect([(await run.next('agent_end')).cause, (await run.ended).status]).toEqual(['aborted', 1]);
});

test('a closed stdin denies waiting and later requests, and the run goes on', async () => {
  const world = await createWorld({ script: [touch('a'), touch('b')] });
  const run = world.start(CONTROLLED);
  await run.next('approval_request');
  run.child.stdin.end();
  expect([(await run.ended).status, world.has('a'), world.has('b')]).toEqual([0, false, false]);
});

test('Ctrl+C ends the run in order', async () => {
  const world = await createWorld({ script: [{ hang: true }] });
  const run = world.start(CONTROLLED);
  await expect.poll(() => world.model.requests).toHaveLength(1);
  const { status, stdout } = await run.stop('SIGINT');
  expect([status, jsonLines(stdout).at(-1)]).toEqual([1, { type: 'agent_end', cause: 'aborted' }]);
});

test('piped input, a prompt file and a prompt that looks like a flag all arrive', async () => {
  const world = await createWorld({ files: { 'style.md': 'Answer in verse.' } });
  await world.run(['-p', '- fix this', '--append-system-prompt-file', 'style.md'], {
    stdin: 'the log',
  });
  expect(world.model.requests[0].userTexts).toEqual(['- fix this\n\nthe log']);
  expect(world.model.requests[0].system).toMatch(
    /Answer in verse.*<environment>.*Git: main, clean/s,
  );
});

test('-r takes the start of an id, and --no-session saves nothing', async () => {
  const world = await createWorld({ script: [says('One')] });
  await world.run(['-p', 'Unsaved', '--no-session']);
  const saved = readdirSync(`${world.home}/projects`, { recursive: true });
  expect(saved.join()).not.toContain('.jsonl');
  const [{ id }] = jsonLines((await world.run(['-p', 'First', '--output', 'jsonl'])).stdout);
  await world.run(['-p', 'Other']);
  await world.run(['-p', 'Second', '-r', id.slice(0, 6)]);
  expect(world.model.requests.at(-1).userTexts).toEqual(['First', 'Second']);

  const { status, stdout } = await world.run(['-r', '-p', 'Third']);
  expect([status, stdout]).toEqual([
    2,
    expect.stringMatching(`${id.slice(0, 8)}.*First.*\n.*Other`),
  ]);
  expect(world.model.requests.at(-1).userTexts).not.toContain('Third');
});

test('--plan changes nothing, and -m takes a name alone', async () => {
  const script = [calls('write', { path: 'a', content: 'a' })];
  const world = await createWorld({ script, models: ['scripted', 'other'] });
  await world.run(['-p', 'Go', '--plan', '-m', 'other']);
  expect([world.has('a'), world.results[0]]).toEqual([false, expect.stringMatching(/plan/i)]);
  expect(world.model.requests[0].body.model).toBe('other');
});

test.each([
  [['--nope'], 'unknown option'],
  [['-p'], 'Give -p a prompt'],
  [['-p', 'a', 'b'], 'in quotes'],
  [['-p', 'a', '--max-turns', '1.5'], 'whole number'],
  [['-p', 'a', '--control', 'stdio'], '--output jsonl'],
  [['-p', 'a', '-c'], 'no session to continue'],
  [['-p', 'a', '-r', 'abc'], 'no session "abc"'],
  [['-p', 'a', '-m', 'openai/x'], 'OPENAI_API_KEY'],
  [['-p', 'a', '--plan', '--permission', 'auto'], 'cannot be used with'],
  [['serve', '-r', '--invite', 'viewer'], 'give -r the id'],
  [['absent'], 'does not exist'],
])('%j is wrong usage', async (args, message) => {
  const { status, stderr } = await (await createWorld({ git: false })).run(args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/^\s+at /m);
});
