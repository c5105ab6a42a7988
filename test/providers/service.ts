// A service that speaks Chat Completions or Responses, with rules of a test's own.
import { onTestFinished } from 'vitest';
import { Agent, createWorld, startEngine } from '../support/agent';
import { listOf, startServer } from './server';

export const events = (...list) => ({
  status: 200,
  headers: { 'content-type': 'text/event-stream' },
  body: list.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''),
});
export const streams = (...deltas) =>
  events(...deltas.map((delta) => ({ choices: [{ delta }] })), {
    choices: [{ delta: {}, finish_reason: 'stop' }],
  });
export const wireCall = (id, more = {}) => ({
  id,
  type: 'function',
  function: { name: 'glob', arguments: JSON.stringify({ pattern: `${id}*` }) },
  ...more,
});
export const refuses = (message, more = {}, status = 400) => ({
  status,
  body: { error: { message, ...more } },
});
export const repliesIn = ({ messages }) => messages.filter(({ role }) => role === 'assistant');
export const callsIn = (body) => repliesIn(body).flatMap((reply) => reply.tool_calls ?? []);

const DONE = {
  'openai-chat': streams({ content: 'Done.' }),
  'openai-responses': events(
    { type: 'response.output_text.delta', delta: 'Done.' },
    { type: 'response.completed', response: {} },
  ),
};

/** `check` may answer in place of the next of the `replies`. `bodies` has all that was sent. */
export async function startService({
  model = 'large',
  api = 'openai-chat',
  replies = [],
  check = () => undefined,
  provider = {},
  settings = {},
  files = {},
}) {
  const world = await createWorld({ api: null, git: false, files });
  const bodies = [];
  const answer = (request) => {
    const body = JSON.parse(request.body);
    bodies.push(body);
    return check(body) ?? (body.tools && replies.shift()) ?? DONE[api];
  };
  const server = await startServer({
    'GET /v1/models': listOf(model),
    'POST /v1/chat/completions': answer,
    'POST /v1/responses': answer,
  });
  onTestFinished(server.close);
  const providers = { vendor: { api, baseUrl: `${server.url}/v1`, ...provider } };
  world.configure({ model: `vendor/${model}`, providers, ...settings });
  /** Each has an engine of its own, as after a restart. */
  const open = async (params = {}) =>
    Agent.open(world, await startEngine(world), { choices: { mode: 'auto' }, ...params });
  return { world, server, bodies, open, agent: await open() };
}
