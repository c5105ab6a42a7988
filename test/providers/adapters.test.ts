import { describe, expect, test } from 'vitest';
import { createWorld, startAgent } from '../support/agent';
import { APIS, calls, FAILING_PROJECT, FIX, says, TINY_PNG } from '../support/world';

const NOW = { 'retry-after': '0' };

describe.each(APIS)('%s', (api) => {
  test('fixes a failing test, with streamed text and thinking', async () => {
    const script = FIX.map((step) => ({ ...step, chunkChars: 3 }));
    const agent = await startAgent({ api, files: FAILING_PROJECT, script });
    expect(await agent.run('Fix it')).toEqual({ cause: 'done' });
    expect(agent.world.results.at(-1)).toBe('1 passed');
    expect(agent.rows.slice(1, 3)).toMatchObject([
      { kind: 'thinking', text: FIX[0].thinking },
      { kind: 'text', text: FIX[0].text },
    ]);
  });

  test('each request extends the one before, also in another process', async () => {
    const world = await createWorld({ api, files: FAILING_PROJECT, script: FIX });
    await world.run(['-p', 'Fix it', '--permission', 'auto']);
    await world.run(['-p', 'And now?', '-c']);
    const parts = world.model.requests.map(({ body, system }) =>
      [system, body.tools, ...(body.messages ?? body.input)].map((part) =>
        JSON.stringify(part, (key, value) => (key === 'cache_control' ? undefined : value)),
      ),
    );
    expect(parts).toHaveLength(5);
    parts
      .slice(1)
      .forEach((later, index) => expect(later.slice(0, parts[index].length)).toEqual(parts[index]));
  });

  test('an image that was read reaches the model', async () => {
    const agent = await startAgent({
      api,
      files: { 'dot.png': Buffer.from(TINY_PNG, 'base64') },
      settings: { modelOverrides: { 'test/scripted': { images: true } } },
      script: [calls('read', { path: 'dot.png' })],
    });
    expect(await agent.run('Look')).toEqual({ cause: 'done' });
    expect(JSON.stringify(agent.requests[1].body)).toContain(TINY_PNG);
  });

  test('a rate limit, a server error and a cut stream are tried again, and the call runs once', async () => {
    const append = {
      text: 'Appending.',
      chunkChars: 2,
      ...calls('bash', { command: 'echo x >> count' }),
    };
    const script = [
      { ...append, dropAfterChunks: 4 },
      { status: 429, headers: NOW },
      { status: 503, headers: NOW },
      append,
    ];
    const agent = await startAgent({ api, script });
    expect(await agent.run('Go')).toEqual({ cause: 'done' });
    expect(agent.world.read('count')).toBe('x\n');
    expect(agent.events.flatMap(({ changes }) => changes?.retry?.attempt ?? [])).toEqual([1, 2, 3]);
    expect(agent.rows.filter(({ kind }) => kind === 'text').map(({ text }) => text)).toEqual([
      'Appending.',
      'done',
    ]);
  });

  test.each([
    [
      'is reset',
      { text: 'Half a reply', chunkChars: 2, dropAfterChunks: 4 },
      /connection to test broke before/,
    ],
    [
      'is reset before its first word',
      { text: 'None', dropAfterChunks: 0 },
      /connection to test broke before/,
    ],
    [
      'ends within an event',
      { raw: [api === 'ollama' ? '{"message":{"con' : 'event: message_start\ndata: {"ty'] },
      /reply from test.scripted was cut off/,
    ],
  ])('a stream that %s is said to be cut', async (_how, step, words) => {
    const agent = await startAgent({
      api,
      git: false,
      script: [step],
      settings: { maxRetries: 0 },
    });
    expect(await agent.run('Go')).toMatchObject({
      failure: 'transient',
      error: expect.stringMatching(words),
    });
  });

  test.each([
    [401, /key/i],
    [404, /has no model "scripted"/],
  ])('a %i is explained, not retried, and the message is kept', async (status, remedy) => {
    const agent = await startAgent({ api, script: [{ status }] });
    expect((await agent.run('Keep me')).error).toMatch(remedy);
    expect(agent.requests).toHaveLength(1);
    await agent.call('session/continue');
    await agent.ended();
    expect(agent.requests[1].userTexts).toEqual(['Keep me']);
  });

  test('a prompt that does not fit ends the run with its own cause', async () => {
    const agent = await startAgent({ api, contextWindow: 2048 });
    expect((await agent.run('word '.repeat(4000))).cause).toBe('context_limit');
  });
});

test.each(APIS.slice(0, 3))('%s: cached tokens are counted apart', async (api) => {
  const usage = { input: 10, output: 5, cacheRead: 900, cacheWrite: api === 'anthropic' ? 90 : 0 };
  const agent = await startAgent({ api, script: [{ text: 'Hi', usage }] });
  await agent.run('Hello');
  expect(agent.state.usage).toEqual(usage);
  expect(agent.state.contextTokens).toBe(915 + usage.cacheWrite);
});

test('Anthropic gets cache marks and its signed thinking back', async () => {
  const agent = await startAgent({ api: 'anthropic', files: FAILING_PROJECT, script: [FIX[0]] });
  await agent.run('Go');
  const { system, messages } = agent.requests[1].body;
  expect([system.at(-1), messages.at(-1).content.at(-1)]).toMatchObject([
    { cache_control: {} },
    { cache_control: {} },
  ]);
  expect(messages[1].content[0]).toMatchObject({ type: 'thinking', signature: expect.any(String) });
});

test('Responses stores nothing, and gets its encrypted reasoning back', async () => {
  const agent = await startAgent({
    api: 'openai-responses',
    files: FAILING_PROJECT,
    script: [FIX[0]],
  });
  await agent.run('Go');
  const { store, input } = agent.requests[1].body;
  expect([store, input[1]]).toMatchObject([
    false,
    { type: 'reasoning', encrypted_content: expect.any(String) },
  ]);
});

test('an effort that the model refuses is lowered, once', async () => {
  const agent = await startAgent({
    settings: { thinking: 'max' },
    script: ({ body }) =>
      body.reasoning_effort === 'high'
        ? says('Fine')
        : { status: 400, error: "Unsupported value: 'reasoning_effort'" },
  });
  await agent.run('One');
  await agent.run('Two');
  expect(agent.requests.map(({ body }) => body.reasoning_effort)).toEqual([
    'max',
    'xhigh',
    'high',
    'high',
  ]);
});

test('one session moves through all four APIs', async () => {
  const agent = await startAgent({
    files: FAILING_PROJECT,
    script: (_request, index) => (index % 2 ? says('Read.') : FIX[0]),
  });
  const { world } = agent;
  world.configure({
    providers: Object.fromEntries(APIS.map((api) => [`my-${api}`, world.provider(api)])),
  });
  for (const api of [...APIS, 'anthropic']) {
    await agent.send(`/model my-${api}/scripted`);
    expect(await agent.run('Read it')).toEqual({ cause: 'done' });
  }
  expect(new Set(agent.requests.map(({ format }) => format)).size).toBe(4);
  expect(world.results).toHaveLength(5);
});

test('with no model set, the first usable provider is taken, and the keys file starts blank', async () => {
  const world = await createWorld({ api: null });
  const { status } = await world.run(['-p', 'Hi'], {
    environment: { OLLAMA_HOST: world.model.url },
  });
  expect([status, world.model.requests[0].format]).toEqual([0, 'ollama']);
  expect(world.read('../.coppice/.env')).toMatch(
    /^ANTHROPIC_API_KEY=\nOPENAI_API_KEY=\nOPENROUTER_API_KEY=$/m,
  );
});

test("Anthropic's own login is used for its service, and sent to no other", async () => {
  const world = await createWorld({ api: 'anthropic' });
  const environment = { ANTHROPIC_AUTH_TOKEN: 'dummy-login', ANTHROPIC_BASE_URL: world.model.url };
  await world.run(['-p', 'Hi', '-m', 'anthropic/scripted'], { environment });
  await world.run(['-p', 'Hi'], { environment });
  const [official, gateway] = world.model.requests.map(({ headers }) => JSON.stringify(headers));
  expect(official).toContain('dummy-login');
  expect(gateway).not.toContain('dummy-login');
});

test('a server that is gone is named, with the remedy', async () => {
  const agent = await startAgent({ api: 'ollama' });
  await agent.world.model.close();
  await agent.send('Hi');
  await expect.poll(() => agent.state.retry?.reason).toMatch(/reach http:\/\/127.*ollama serve/);
});
