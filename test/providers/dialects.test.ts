import { expect, test } from 'vitest';
import { dialectOf } from '../../main/providers/dialects';
import { serviceOf } from '../../main/providers/services';
import { Agent } from '../support/agent';
import { callsIn, events, refuses, repliesIn, startService, streams, wireCall } from './service';

const signed = (thought_signature) => ({ extra_content: { google: { thought_signature } } });
const PRINTED = streams({ content: '[TOOL_CALLS]glob[ARGS]{"pattern": "*"}' });
const thinkingPart = (text, more) => ({
  type: 'thinking',
  thinking: [{ type: 'text', text }],
  ...more,
});

test.each([
  [
    "Gemini's signatures",
    'gemini-3.8-flash',
    [{ tool_calls: [wireCall('a', signed('one')), wireCall('b')] }],
    [{ content: 'Hi', ...signed('two') }],
    [
      { content: null, tool_calls: [wireCall('a', signed('one')), wireCall('b')] },
      { content: 'Hi', ...signed('two') },
    ],
  ],
  [
    "DeepSeek's reasoning, also of a reply without calls",
    'deepseek-v4-pro',
    [{ reasoning_content: 'Look.' }, { tool_calls: [wireCall('a')] }],
    [{ reasoning_content: 'Answer.' }, { content: 'Hi' }],
    [
      { content: null, reasoning_content: 'Look.', tool_calls: [wireCall('a')] },
      { content: 'Hi', reasoning_content: 'Answer.' },
    ],
  ],
  [
    "vLLM's reasoning and ids of any form",
    'qwen3',
    [{ reasoning: 'Look.' }, { tool_calls: [wireCall('glob:0')] }],
    [{ content: 'Hi' }],
    [{ content: null, reasoning: 'Look.', tool_calls: [wireCall('glob:0')] }, { content: 'Hi' }],
  ],
  [
    "Kimi's ids, with reasoning where there was none",
    'kimi-k2.6',
    [{ tool_calls: [wireCall('functions.glob:0')] }],
    [{ content: 'Hi' }],
    [
      { content: null, reasoning_content: ' ', tool_calls: [wireCall('functions.glob:0')] },
      { content: 'Hi', reasoning_content: ' ' },
    ],
  ],
  [
    "Mistral's parts",
    'magistral-medium-latest',
    [
      { content: [thinkingPart('Lo')] },
      { content: [thinkingPart('ok.', { signature: 's' })] },
      { tool_calls: [wireCall('aB3dE5gH7')] },
    ],
    [{ content: [thinkingPart('So.'), { type: 'text', text: 'H' }] }, { content: 'i' }],
    [
      { content: [thinkingPart('Look.', { signature: 's' })], tool_calls: [wireCall('aB3dE5gH7')] },
      { content: [thinkingPart('So.'), { type: 'text', text: 'Hi' }] },
    ],
  ],
  [
    "MiniMax's thinking in its text",
    'MiniMax-M2',
    [{ content: '<think>Look.</think>' }, { tool_calls: [wireCall('a')] }],
    [{ content: 'Hi' }],
    [{ content: '<think>\nLook.\n</think>\n\n', tool_calls: [wireCall('a')] }, { content: 'Hi' }],
  ],
])(
  '%s go back as they came, after a resume and in a fork',
  async (_, model, first, second, sent) => {
    const replies = [streams(...first), streams(...second)];
    const { agent, bodies, open, world } = await startService({ model, replies });
    expect(await agent.run('Go')).toEqual({ cause: 'done' });
    await agent.engine.close();
    const expected = sent.map((reply) => ({ role: 'assistant', ...reply }));

    const resumed = await open({ resume: agent.id });
    const { sessionId } = await resumed.call('session/fork');
    for (const each of [resumed, await Agent.open(world, resumed.engine, { resume: sessionId })]) {
      await each.run('More');
      expect(repliesIn(bodies.at(-1))).toEqual(expected);
    }
  },
);

test("a call that Gemini did not sign gets Google's stand-in, and so does one that it disowns", async () => {
  const check = (body) =>
    JSON.stringify(body).includes('spoiled') ? refuses('Corrupted thought signature.') : undefined;
  const replies = [PRINTED, streams({ tool_calls: [wireCall('a', signed('spoiled'))] })];
  const { agent, bodies } = await startService({ model: 'gemini-3.8-flash', replies, check });
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  const standIn = signed('skip_thought_signature_validator');
  expect(callsIn(bodies.at(-1))).toMatchObject([standIn, standIn]);
});

test('Kimi gets ids in its own form for printed and for repeated calls', async () => {
  const again = () => streams({ tool_calls: [wireCall('functions.glob:0')] });
  const { agent, bodies } = await startService({
    model: 'kimi-k3',
    replies: [again(), PRINTED, again()],
  });
  await agent.run('Go');
  expect(callsIn(bodies.at(-1)).map(({ id }) => id)).toEqual(
    [0, 1, 2].map((n) => `functions.glob:${n}`),
  );
});

/** The rules of Mistral's service, in its words. */
function likeMistral(body) {
  if (body.stream_options) {
    const detail = [{ type: 'extra_forbidden', loc: ['body', 'stream_options'] }];
    return { status: 422, body: { object: 'error', message: { detail } } };
  }
  const bad = callsIn(body).find(({ id }) => !/^[a-zA-Z0-9]{9}$/.test(id));
  if (bad)
    return refuses(`Tool call id was ${bad.id} but must be a-z, A-Z, 0-9, with a length of 9.`);
  const roles = body.messages.map(({ role }) => role).join();
  return roles.includes('tool,user')
    ? refuses("Unexpected role 'user' after role 'tool'")
    : undefined;
}
const mistralRun = (options) =>
  startService({
    files: { 'api/AGENTS.md': 'Indent with tabs.', 'api/a': 'a' },
    replies: [streams({ content: '[TOOL_CALLS]read[ARGS]{"path": "api/a"}' })],
    check: likeMistral,
    ...options,
  });

test.each([
  ['its service', { provider: { service: 'mistral' } }],
  [
    'the settings',
    {
      provider: { dialect: { callIds: 'nine', send: { stream_options: false } } },
      settings: { modelOverrides: { 'vendor/large': { dialect: { alternateRoles: true } } } },
    },
  ],
])("Mistral's rules are kept from the start when %s tell of them", async (_, options) => {
  const { agent, bodies } = await mistralRun(options);
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect(bodies).toHaveLength(2);
  expect(bodies[1].messages.at(-1).content).toContain('Indent with tabs');
});

test('rules that nothing told of are learned from refusals, once for all processes', async () => {
  const { agent, bodies, open } = await mistralRun({});
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect(bodies).toHaveLength(5);
  await agent.engine.close();
  await (await open({ resume: agent.id })).run('More');
  expect(bodies).toHaveLength(6);
});

test("no lesson overrules the user's word, and none is kept that did not help", async () => {
  const firm = await mistralRun({ provider: { dialect: { send: { stream_options: true } } } });
  expect((await firm.agent.run('Go')).error).toContain('stream_options');
  expect(firm.bodies).toHaveLength(1);

  let isBroken = true;
  const check = () => (isBroken ? refuses('Something about stream_options.') : undefined);
  const { agent, bodies } = await startService({ check });
  expect((await agent.run('Go')).cause).toBe('error');
  isBroken = false;
  await agent.run('Again');
  expect(bodies.map((body) => 'stream_options' in body)).toEqual([true, false, true]);
});

test.each([
  [
    'reasoning_effort',
    'openai-chat',
    'Model large does not support parameter reasoningEffort.',
    {},
  ],
  [
    'summary',
    'openai-responses',
    'Your organization must be verified.',
    { param: 'reasoning.summary' },
  ],
  ['include', 'openai-responses', 'Encrypted content is not supported with this model.', {}],
  ['prompt_cache_key', 'openai-responses', "Unknown parameter: 'prompt_cache_key'.", {}],
])('a refused %s is dropped, in side requests too', async (name, api, message, more) => {
  const has = (body) => JSON.stringify(body).includes(`"${name}":`);
  const check = (body) => (has(body) ? refuses(message, more) : undefined);
  const { agent, bodies, open } = await startService({ api, check });
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  await (await open()).call('model/test', { model: 'vendor/large' });
  expect(bodies.map(has)).toEqual([true, false, false]);
});

test.each([
  'Reasoning is mandatory for this endpoint and cannot be disabled.',
  'Budget 0 is invalid. This model only works in thinking mode.',
])('a side request to a model that must think gets its answer: %s', async (message) => {
  const check = (body) => (body.reasoning_effort === 'none' ? refuses(message) : undefined);
  const { agent, bodies } = await startService({ check });
  await agent.call('model/test', { model: 'vendor/large' });
  await agent.call('model/test', { model: 'vendor/large' });
  await agent.run('Go');
  expect(bodies.map((body) => body.reasoning_effort)).toEqual(['none', 'low', 'low', 'medium']);
});

test('an effort that a side request is refused takes nothing from the one that works', async () => {
  const check = ({ reasoning_effort: effort = 'high' }) =>
    effort === 'high' ? undefined : refuses('This value of reasoning_effort is not supported');
  const { agent, bodies } = await startService({ check, settings: { thinking: 'high' } });
  await agent.call('model/test', { model: 'vendor/large' });
  await agent.run('Go');
  expect(bodies.map((body) => body.reasoning_effort)).toEqual(['none', 'low', undefined, 'high']);
});

test('Azure is asked in Chat Completions where the settings say so', async () => {
  const { agent, server } = await startService({ model: 'gpt-4o', provider: { service: 'azure' } });
  await agent.run('Go');
  expect(server.count('POST /v1/chat/completions')).toBe(1);
});

test('reasoning that a server sends and then refuses to take back is left out', async () => {
  const check = (body) =>
    repliesIn(body).some((reply) => 'reasoning' in reply)
      ? refuses("messages.2.assistant.reasoning: property 'reasoning' is unsupported")
      : undefined;
  const replies = [streams({ reasoning: 'Look.' }, { tool_calls: [wireCall('a')] })];
  const { agent, bodies } = await startService({ check, replies });
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect(bodies.at(-1).reasoning_effort).toBe('medium');
});

test.each([
  ['deepseek', 'deepseek-v4-pro', 'off', { thinking: { type: 'disabled' } }],
  ['moonshot', 'kimi-k2.6', 'off', { thinking: { type: 'disabled' } }],
  ['moonshot', 'kimi-k2.6', 'medium', {}],
  ['moonshot', 'kimi-k2.7-code', 'off', {}],
  ['moonshot', 'kimi-k3', 'medium', { reasoning_effort: 'high' }],
  ['gemini', 'gemini-3.8-flash', 'off', { reasoning_effort: 'low' }],
  ['mistral', 'mistral-medium-latest', 'medium', { reasoning_effort: 'high' }],
  ['xai', 'grok-4.20', 'high', {}],
  ['groq', 'openai/gpt-oss-120b', 'max', { reasoning_effort: 'high' }],
])('%s/%s is asked for the effort "%s" with %j', async (service, model, level, expected) => {
  const settings = { thinking: level };
  const { agent, bodies } = await startService({ model, provider: { service }, settings });
  await agent.run('Go');
  const { thinking, reasoning_effort } = bodies[0];
  expect({ thinking, reasoning_effort }).toEqual(expected);
});

test.each([
  ['openai-codex', 'openai-responses', 'session-id'],
  ['xai', 'openai-chat', 'x-grok-conv-id'],
])('%s is told by a header which requests share a prefix', async (service, api, header) => {
  const { agent, server } = await startService({ api, provider: { service } });
  await agent.run('Go');
  expect(server.requests.at(-1).headers[header]).toBe(agent.id);
});

test.each([
  [{ choices: [{ finish_reason: 'stop', usage: { prompt_tokens: 9, cached_tokens: 4 } }] }],
  [{ usage: { prompt_tokens: 9, prompt_cache_hit_tokens: 4 } }],
  [{ x_groq: { usage: { prompt_tokens: 9, prompt_tokens_details: { cached_tokens: 4 } } } }],
])('counts are found in %j', async (last) => {
  const replies = [events({ choices: [{ delta: { content: 'Hi' } }] }, last)];
  const { agent } = await startService({ replies });
  await agent.run('Go');
  expect(agent.state.usage).toMatchObject({ input: 5, cacheRead: 4 });
});

test('a dialect goes by the address and the model, and the service has the last word', () => {
  const at = (baseUrl, model) =>
    dialectOf({ api: 'openai-chat', service: serviceOf('mine', { baseUrl }) }, model);
  expect(at('https://api.mistral.ai/v1', 'ft:mine').callIds).toBe('nine');
  expect(at('https://api.mistral.ai.example.com/v1', 'ft:mine').callIds).toBe('any');
  expect(at('http://localhost:8000/v1', 'moonshotai/Kimi-K2').requireReasoning).toBe(true);
  expect(at('https://api.groq.com/openai/v1', 'moonshotai/kimi-k2').requireReasoning).toBe(false);
  expect(at('https://openrouter.ai/api/v1', 'anthropic/claude').send.cache_control).toBe(true);
  expect(at('https://example.com/v1', 'gemini-2.5-pro').requireSignatures).toBe(false);
});
