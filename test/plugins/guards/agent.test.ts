import { expect, test } from 'vitest';
import { Agent, runCalls, startAgent } from '../../support/agent';
import { call, calls, says } from '../../support/world';

const files = { a: 'one\n', b: 'two\n', c: 'three\n' };
const read = (path) => calls('read', { path });
const times = (count, ...steps) => Array(count).fill(steps).flat();
/** One letter for each result: refused, noted, or plain. */
const marks = ({ results }) =>
  results
    .map((text) => (/^Refused/.test(text) ? 'R' : /same result/.test(text) ? 'n' : '.'))
    .join('');
const guards = (settings) => ({ plugins: { settings: { guards: settings } } });
const tool = (execute) => ({
  test: (api) =>
    api.registerTool({
      name: 'check',
      description: 'Checks',
      parameters: { type: 'object' },
      execute: () => ({ content: [{ type: 'text', text: execute() }] }),
    }),
});
const CHECK = calls('check');

test('the same call is noted, refused, and stops the run, until the user speaks', async () => {
  let runs = 0;
  const plugins = tool(() => (runs++, 'failed'));
  const agent = await startAgent({ plugins, script: times(10, CHECK) });
  const end = await agent.run('Go');
  expect(end).toEqual({ cause: 'stopped', error: expect.stringContaining('5 replies in a row') });
  expect([runs, agent.requests.length]).toEqual([4, 9]);
  await agent.run('Try again');
  expect(marks(agent.world)).toBe('..nnRRRRR.');
});

test.each([
  ['two in turn', times(5, read('a'), read('b')), '....nnnnRR'],
  ['three in turn', times(5, read('a'), read('b'), read('c')), '......nnnnnnRRR'],
  [
    'two at once',
    times(5, { toolCalls: [...'ab'].map((path) => call('read', { path })) }),
    '....nnnnRR',
  ],
  ['a look aside', [...times(5, read('a')), read('b'), read('a')], '..nnR.R'],
  ['a write that changes nothing', times(6, calls('write', { path: 'd', content: 'x' })), '...nnR'],
])('a cycle is seen with %s', async (_what, script, expected) => {
  expect(marks(await runCalls(script, { files }))).toBe(expected);
});

test('polling whose result changes is left alone', async () => {
  let done = 0;
  const world = await runCalls(times(7, CHECK), { plugins: tool(() => `${done++}%`) });
  expect(marks(world)).toBe('.......');
});

test('a check may run again after each edit', async () => {
  const edits = [...'ababa'].flatMap((content) => [calls('write', { path: 'd', content }), CHECK]);
  const world = await runCalls([...times(5, CHECK), ...edits], { plugins: tool(() => 'failed') });
  expect(marks(world)).toBe('..nnR..........');
});

test('a command may be repeated for as long as it changes a file', async () => {
  const append = calls('bash', { command: 'echo x >> a' });
  const rewrite = calls('bash', { command: 'echo y > b' });
  const world = await runCalls([...times(5, append), ...times(6, rewrite)], { files });
  expect(marks(world)).toBe('........nnR');
});

test('waiting for a silent job is no loop, but asking after it is', async () => {
  const script = [
    calls('job_start', { command: 'echo; sleep 60' }),
    ...times(6, calls('job_output', { id: 1, wait: 0.01 })),
    ...times(5, calls('job_output', { id: 1 })),
    calls('job_kill', { id: 1 }),
  ];
  expect(marks(await runCalls(script, { git: false }))).toBe('.........nnR.');
});

test('a file that someone else has changed may be read again', async () => {
  const agent = await startAgent({
    files,
    script: () => {
      if (agent.requests.length === 6) agent.world.write('a', 'changed');
      return agent.requests.length < 7 ? read('a') : says('Done');
    },
  });
  await agent.run('Go');
  expect(marks(agent.world)).toBe('..nnR.');
  expect(agent.world.results[5]).toContain('changed');
});

test('duplicates in one reply run once, unless a file changed between them', async () => {
  let runs = 0;
  const [check, write] = [
    call('check', { a: 1, b: 2 }),
    call('write', { path: 'd', content: 'x' }),
  ];
  const toolCalls = [check, call('check', { b: 2, a: 1 }), write, write, check];
  const world = await runCalls([{ toolCalls }], { plugins: tool(() => `${++runs}`) });
  expect([runs, marks(world)]).toEqual([2, '.R.R.']);
});

test('sessions do not count against each other', async () => {
  const script = times(2, read('a'), read('a'), says('Done'));
  const first = await startAgent({ files, script });
  await first.run('Go');
  await (await Agent.open(first.world, first.engine)).run('Go');
  expect(marks(first.world)).toBe('..');
});

test.each([
  [undefined, 4, 'done', 5],
  [2, 7, 'stopped', 2],
  [0, 7, 'done', 8],
  ['many', 7, 'stopped', 5],
])('with a limit of %s, %i failures end as %s', async (maxIdleReplies, count, cause, requests) => {
  const script = [...times(count, calls('nothing')), says('I give up.')];
  const agent = await startAgent({ script, settings: guards({ maxIdleReplies }) });
  expect([(await agent.run('Go')).cause, agent.requests.length]).toEqual([cause, requests]);
  const warned = agent.rows.some(({ text }) => text?.includes('whole number'));
  expect(warned).toBe(maxIdleReplies === 'many');
});

test.each([
  ['text', (text) => ({ text })],
  ['thinking', (thinking) => ({ thinking })],
  ['thinking', (text) => ({ text: `<think>${text}` })],
])('%s that repeats itself is kept once and nudged on', async (kind, stepWith) => {
  const script = [{ ...stepWith('I will look. '.repeat(300)), chunkChars: 50 }, says('Done')];
  const agent = await startAgent({ script });
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect(agent.rows.find((row) => row.kind === kind).text).toBe('I will look. ');
  expect(agent.requests[1].userTexts.at(-1)).toContain('repeat itself');
});

test('a model that only repeats itself is stopped', async () => {
  const agent = await startAgent({ script: () => says('Again and again. '.repeat(200)) });
  expect([(await agent.run('Go')).cause, agent.requests.length]).toEqual(['stopped', 5]);
});

const big = Array.from({ length: 40 }, (_, at) => `line ${at}\n`).join('');
const overwrite = (content) => calls('write', { path: 'big', content });

const readPart = (offset) => calls('read', { path: 'big', offset, limit: 20 });

test('a much shorter rewrite of what was read, in pages too, is written with a note', async () => {
  const world = await runCalls([readPart(1), readPart(21), overwrite('x')], { files: { big } });
  expect(world.results[2]).toMatch(/^Replaced big[^]*much shorter now: 40 of its 40 lines/);
  expect(world.read('big')).toMatch(/^x\n?$/);
});

test.each([1, 21])(
  'after reading a part, from line %i, it is written only if the model insists',
  async (offset) => {
    const world = await runCalls([readPart(offset), ...times(2, overwrite('x'))], {
      files: { big },
    });
    expect(world.results[1]).toMatch(/^Refused.*40 of its 40 lines.*only a part.*use edit/);
    expect(world.read('big')).toMatch(/^x\n?$/);
  },
);

test.each([
  ['auto', 2],
  ['review', 1],
])('in %s, a placeholder is written only if a person agrees', async (mode, attempts) => {
  const script = [read('big'), ...times(attempts, overwrite('line 0\n// rest unchanged\n'))];
  const agent = await startAgent({ mode, script, files: { big } });
  await agent.send('Go');
  expect((await agent.approval()).reason).toContain('"// rest unchanged"');
  expect([agent.requests.length, agent.world.read('big')]).toEqual([attempts + 1, big]);
  await agent.answer('allow');
  await agent.ended();
  expect(agent.world.read('big')).toContain('rest unchanged');
});

test.each([
  ['deny', 'done'],
  ['unattended', 'stopped'],
])('calls answered with %s end the run as %s', async (decision, cause) => {
  const script = [...'de'].map((path) => calls('write', { path, content: '' }));
  const agent = await startAgent({ mode: 'ask', script, settings: guards({ maxIdleReplies: 2 }) });
  await agent.send('Go');
  await agent.answer(decision);
  await agent.answer(decision);
  expect((await agent.ended()).cause).toBe(cause);
});

test('a text from before the file was read does not replace it merely because it has been read since', async () => {
  const small = 'host = 1\nretries = 2\ntimeout = 3\n';
  const [blind, informed] = [overwrite('timeout = 10'), overwrite('timeout = 10\n')];
  const world = await runCalls([blind, read('big'), blind], { files: { big: small } });
  expect(world.results[2]).toMatch(/^Refused.*3 of its 3 lines.*before you had read.*use edit/);
  expect(world.read('big')).toBe(small);

  const other = await runCalls([blind, read('big'), informed], { files: { big: small } });
  expect(other.read('big')).toBe('timeout = 10\n');
});

test('a write that the tool would refuse anyway is left to it', async () => {
  const world = await runCalls([overwrite('x')], { files: { big } });
  expect(world.results[0]).toContain('you have not read it');
});
