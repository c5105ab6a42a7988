import { expect, test } from 'vitest';
import { statedWindow } from '../../main/agents/coppice/context/gauge';
import { explainFailure, HttpError } from '../../main/providers/failures';
import { startAgent } from '../support/agent';
import { calls, says, TINY_PNG } from '../support/world';
import { events, refuses, startService, streams } from './service';

test.each([
  ['prompt is too long: 9000 tokens > 8192 maximum', 8192],
  ["This model's maximum context length is 8192 tokens.", 8192],
  ["You passed 9000 input tokens. However, the model's context length is only 8192 tokens.", 8192],
  ['The prompt (length 9000) is longer than the maximum model length of 8192.', 8192],
  ['Invalid request: Your request exceeded model token limit: 8192 (requested: 9000)', 8192],
  ['Range of input length should be [1, 8192]', 8192],
  ['Prompt contains 9000 tokens, too large for model with 8192 maximum context length', 8192],
  ['The input token count (9000) exceeds the maximum number of tokens allowed (8192).', 8192],
  ["This model's maximum prompt length is 8192 but the request contains 9000 tokens.", 8192],
  ["The input (9000 tokens) is longer than the model's context length (8192 tokens).", 8192],
  ['prompt token count of 9000 exceeds the limit of 8192', 8192],
  ['input length and `max_tokens` exceed context limit: 8000 + 2000 > 8192', 8192],
  ['Input tokens exceed the configured limit of 8192 tokens.', 8192],
  ['`inputs` tokens + `max_new_tokens` must be <= 8192.', 8192],
  ['Input is too long for requested model.', undefined],
  ['Prompt exceeds max length', undefined],
  ['invalid params, context window exceeds limit (2013)', undefined],
  ['Please reduce the length of the messages or completion.', undefined],
  ['The number of tokens to keep is greater than the context length.', undefined],
])('%j is an overflow, of a window of %s', (words, window) => {
  const { failure, message } = explainFailure(new HttpError(400, words), { name: 'gw' });
  expect([failure, statedWindow(message)]).toEqual(['context_limit', window]);
});

const wrapped = (raw) => refuses('Provider returned error', { code: 400, metadata: { raw } });
const inner = (message) => JSON.stringify({ error: { message } });

test.each([
  [wrapped(inner('The enum is empty.')), 'rejected', /: The enum is empty\.$/],
  [wrapped(`[${inner('The enum is empty.')}]`), 'rejected', /: The enum is empty\.$/],
  [wrapped('Plain words'), 'rejected', /: Plain words\.$/],
  [events(wrapped(inner('The enum is empty.')).body), 'rejected', /: The enum is empty\.$/],
  [{ status: 400, body: `[${inner('API key not valid.')}]` }, 'key', /said: API key not valid\.$/],
  [{ status: 400, body: { error: 'Incorrect API key provided' } }, 'key', /said: Incorrect/],
  [{ status: 400, body: { message: 'Invalid model: large' } }, 'unknown_model', /no model "large"/],
])('the reason in %j is found', async (answer, failure, error) => {
  const { agent, bodies } = await startService({ check: () => answer });
  expect(await agent.run('Go')).toMatchObject({
    cause: 'error',
    failure,
    error: expect.stringMatching(error),
  });
  expect(bodies).toHaveLength(1);
});

const failed = (code) =>
  events({ type: 'response.failed', response: { error: { code, message: 'No' } } });
const named = (code) => ({
  ...events(),
  body: `event: error\ndata: ${JSON.stringify({ type: 'error', code, message: 'No' })}\n\n`,
});

test.each([
  failed('misalignment_policy_violation'),
  failed('bio_policy'),
  failed('image_content_policy_violation'),
  named('invalid_prompt'),
  refuses('No', { code: 'misalignment_policy_violation' }, 403),
  refuses('No', { code: 'cyber_policy' }, 500),
  refuses('The prompt triggered the content management policy.'),
  refuses('large requires moderation. Your input was flagged for "harassment"', {}, 403),
])('a stop for policy is never tried again: %j', async (answer) => {
  const { agent, bodies } = await startService({ api: 'openai-responses', check: () => answer });
  const end = await agent.run('Go', [{ type: 'image', mediaType: 'image/png', data: TINY_PNG }]);
  expect(end).toMatchObject({
    failure: 'policy',
    error: expect.stringContaining('Reword the task'),
  });
  expect(bodies).toHaveLength(1);
});

test('a rate limit that speaks of a policy is waited out', async () => {
  const { agent } = await startService({
    replies: [refuses('See our fair usage policy.', {}, 429)],
  });
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
});

test.each([
  ['image_too_large', 'error', 1],
  ['server_error', 'done', 2],
])('%s inside a stream ends as %s after %i', async (code, cause, requests) => {
  const { agent, bodies } = await startService({ api: 'openai-responses', replies: [named(code)] });
  expect([(await agent.run('Go')).cause, bodies.length]).toEqual([cause, requests]);
});

test.each([
  { status: 500, error: `error parsing tool call: raw='{"path":"a"}]', err=invalid character ']'` },
  { raw: [`${JSON.stringify({ error: 'XML syntax error on line 3: unexpected EOF' })}\n`] },
])('the model is told of a call that Ollama cannot parse: %j', async (failure) => {
  const agent = await startAgent({ api: 'ollama', script: [failure, says('Done.')] });
  expect(await agent.run('Go')).toEqual({ cause: 'done' });
  expect(agent.requests[1].body.messages.at(-1).content).toMatch(/could not read.*(character|XML)/);
  expect(agent.rows[1]).toMatchObject({ level: 'warning' });
});

test.each([
  refuses('Failed to call a function.', { code: 'tool_use_failed' }),
  events({ choices: [{ finish_reason: 'function_call_filter: MALFORMED_FUNCTION_CALL' }] }),
])('a model whose calls can never be read is given up on: %j', async (answer) => {
  const { agent, bodies } = await startService({ check: () => answer });
  expect(await agent.run('Go')).toMatchObject({ cause: 'error', failure: 'unparsed_call' });
  expect(bodies.map(({ messages }) => messages.length)).toEqual([2, 3, 4, 5]);
});

test('a model that only thinks is asked to go on, and in the end the run says why it stopped', async () => {
  const thought = { thinking: 'Next I should look.' };
  const script = [thought, calls('glob', { pattern: '*' }), thought, thought, thought];
  const agent = await startAgent({ script });
  expect(await agent.run('Go')).toEqual({
    cause: 'stopped',
    error: expect.stringContaining('no answer'),
  });
  expect(agent.requests).toHaveLength(5);
  expect(agent.requests[1].body.messages.at(-1).content).toContain('no answer and no tool call');
});

test('without the guards, a reply of thinking alone still brings a warning', async () => {
  const settings = { plugins: { disabled: ['guards'] } };
  const { agent } = await startService({
    replies: [streams({ content: '<think>Hm.</think>' })],
    settings,
  });
  await agent.run('Go');
  expect(agent.rows.at(-1)).toMatchObject({
    level: 'warning',
    text: 'The model sent an empty reply.',
  });
});
