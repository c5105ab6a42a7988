import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Agent, createWorld, startAgent } from '../../support/agent';
import { APIS, calls, jsonLines, says, TINY_PNG } from '../../support/world';

const oneOf = fc.constantFrom;
const record = (fixed, varying) => fc.record(varying).map((value) => ({ ...fixed, ...value }));
const words = oneOf('', ' \n', 'words', 'half \ud83d', '\udc00', 'whole 🌳');
const text = record({ type: 'text' }, { text: words });
const BAD_IMAGES = ['not base64!', btoa('plain text, and no picture'), TINY_PNG.slice(0, 40)];
const image = record(
  { type: 'image' },
  {
    mediaType: oneOf('image/png', 'image/jpeg', 'image/bmp'),
    data: oneOf(TINY_PNG, '', ...BAD_IMAGES),
  },
);
const callId = oneOf('', 'a', 'b', 'toolu_1|fc 2', 'x'.repeat(300));
const toolCall = record(
  { type: 'tool_call' },
  {
    id: callId,
    name: oneOf('read', '', 'no such.tool'),
    arguments: oneOf('{}', '', '{"a":', '[]', '{"a":"\\ud83d"}'),
  },
);
const thinking = record(
  { type: 'thinking' },
  {
    text: words,
    sealed: fc.boolean(),
    native: oneOf(
      undefined,
      { signature: 'foreign' },
      { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'foreign' },
    ),
  },
);
const content = fc.array(fc.oneof(text, text, image), { maxLength: 3 });
const message = fc.oneof(
  record({ role: 'user' }, { content }),
  record(
    { role: 'assistant', model: 'other/model' },
    {
      api: oneOf(...APIS),
      content: fc.array(fc.oneof(text, thinking, toolCall), { maxLength: 4 }),
    },
  ),
  record({ role: 'tool', name: 'read' }, { callId, content, isError: fc.boolean() }),
  oneOf(
    { role: 'user' },
    { role: 'system', content: [] },
    { role: 'assistant', content: [{ type: 'text' }] },
    null,
  ),
);

let logs = 0;
function saveLog({ state, world }, messages) {
  const id = `log-${logs++}`;
  const entries = messages.map((message, index) => ({
    type: 'message',
    id: `e${index}`,
    parentId: index ? `e${index - 1}` : null,
    at: 1,
    message,
  }));
  const lines = [{ type: 'session', version: 1, id, createdAt: 1, cwd: world.project }, ...entries];
  mkdirSync(dirname(state.path), { recursive: true });
  writeFileSync(
    join(dirname(state.path), `${id}.jsonl`),
    lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
  );
  return id;
}

test.each(APIS)(
  'whatever is in the log, %s accepts the next request at the first try',
  async (api) => {
    const first = await startAgent({
      api,
      git: false,
      settings: { modelOverrides: { 'test/scripted': { images: true } } },
    });
    const property = fc.asyncProperty(
      fc.array(message, { maxLength: 12, size: 'max' }),
      async (messages) => {
        const id = saveLog(first, messages);
        const agent = await Agent.open(first.world, first.engine, { resume: id });
        first.requests.length = 0;
        expect(await agent.run('Go on')).toEqual({ cause: 'done' });
        expect(first.requests.map(({ rejected }) => rejected)).toEqual([undefined]);
        const sent = JSON.stringify(first.requests[0].body).replaceAll(TINY_PNG, '');
        for (const bad of [...BAD_IMAGES, 'foreign', 'image/jpeg', 'image/bmp'])
          expect(sent).not.toContain(bad);
        rmSync(agent.state.path);
      },
    );
    await fc.assert(property, { numRuns: 40 });
  },
);

test.each([
  { status: 400, error: 'Could not process image' },
  { status: 413, error: 'Request exceeds the maximum size' },
])('an image that the provider refuses with $status is left out from then on', async (refusal) => {
  const agent = await startAgent({
    api: 'anthropic',
    script: ({ body }) => (JSON.stringify(body).includes(TINY_PNG) ? refusal : says('Fine')),
  });
  expect(
    await agent.run('Look', [{ type: 'image', mediaType: 'image/png', data: TINY_PNG }]),
  ).toEqual({ cause: 'done' });
  await agent.run('More');
  expect(agent.requests).toHaveLength(3);
});

test("the model's own thinking with a damaged signature is left out", async () => {
  const first = await startAgent({ api: 'anthropic' });
  const thought = { type: 'thinking', text: 'Hm', sealed: true, native: { signature: 'damaged' } };
  const reply = {
    role: 'assistant',
    model: 'test/scripted',
    api: 'anthropic',
    content: [thought, { type: 'text', text: 'Hi' }],
  };
  await first.run('Makes an epoch');
  const last = jsonLines(readFileSync(first.state.path, 'utf8')).at(-1);
  appendFileSync(
    first.state.path,
    `${JSON.stringify({ type: 'message', id: 'x', parentId: last.id, at: 1, message: reply })}\n`,
  );
  expect(await first.run('Go on')).toEqual({ cause: 'done' });
  expect(first.requests.map(({ rejected }) => Boolean(rejected))).toEqual([false, true, false]);
});

test.each([
  ['a torn last line', (log) => `${log}{"type":"mess`],
  ['a garbled line', (log) => log.replace('{"type":"title"', '\0\0\0')],
  ['a garbled header', (log) => log.slice(9)],
])('%s is warned of once, and all else loads', async (_damage, damaged) => {
  const world = await createWorld();
  const [{ path }] = jsonLines((await world.run(['-p', 'First', '--output', 'jsonl'])).stdout);
  const log = damaged(readFileSync(path, 'utf8'));
  writeFileSync(path, log);
  expect((await world.run(['-p', 'Second', '-c'])).stderr).toMatch(/jsonl:\d+ is damaged/);
  expect((await world.run(['-p', 'Third', '-c'])).stderr).not.toContain('damaged');
  expect(world.model.requests.at(-1).userTexts).toEqual(['First', 'Second', 'Third']);
  expect(readFileSync(path, 'utf8').startsWith(log)).toBe(true);
});

test('a log of a newer format is refused and left untouched', async () => {
  const world = await createWorld();
  const [{ path }] = jsonLines((await world.run(['-p', 'First', '--output', 'jsonl'])).stdout);
  const log = readFileSync(path, 'utf8').replace('"version":1', '"version":2');
  writeFileSync(path, log);
  expect(await world.run(['-p', 'Second', '-c'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('newer Coppice'),
  });
  expect(readFileSync(path, 'utf8')).toBe(log);
});

test('after a crash, a call without a result is reported as unknown, and not run again', async () => {
  const world = await createWorld({
    script: [calls('bash', { command: 'echo x >> count; sleep 600' })],
  });
  const run = world.start(['-p', 'Go', '--permission', 'auto']);
  run.child.stdin.end();
  await expect.poll(() => world.has('count') && world.read('count')).toBe('x\n');
  await run.stop('SIGKILL');
  await world.run(['-p', 'Well?', '-c', '--permission', 'auto']);
  expect([world.read('count'), world.results]).toEqual([
    'x\n',
    [expect.stringContaining('may or may not have run; check first')],
  ]);
});

test.skipIf(process.platform === 'win32')(
  'when the log cannot be written, the run stops before the call and says so',
  async () => {
    const world = await createWorld({
      script: [
        { text: [...Array(20_000).keys()].join(' '), ...calls('bash', { command: 'touch ran' }) },
      ],
    });
    const { status, stderr } = await world.run(['-p', 'Go', '--permission', 'auto'], {
      shellSetup: "trap '' XFSZ; ulimit -f 40",
    });
    expect([status, world.has('ran'), world.model.requests.length]).toEqual([1, false, 1]);
    expect(stderr).toContain('Cannot write the session log');
  },
);
