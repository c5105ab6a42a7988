import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { explainFailure, HttpError } from '../../main/providers/failures';
import { usageOf } from '../../main/providers/openai-client';
import { priceOf } from '../../main/providers/prices';
import { Agent, createWorld, startEngine } from '../support/agent';
import { startServer } from './server';

/** A gateway that answers the first request with these events, and later ones with a refusal. */
async function agentAt(api, events, provider = {}) {
  const world = await createWorld({ api: null, git: false });
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
  const answers = [{ status: 200, body, headers: { 'content-type': 'text/event-stream' } }];
  const answer = () => answers.shift() ?? { status: 400, body: {} };
  const server = await startServer({ 'POST /responses': answer, 'POST /chat/completions': answer });
  onTestFinished(server.close);
  world.configure({
    model: 'gw/m',
    providers: { gw: { api, baseUrl: server.url, ...provider } },
    modelOverrides: { 'gw/m': { contextWindow: 32_000 } },
  });
  if (provider.headers) world.environment.COPPICE_DEBUG = '1';
  return Agent.open(world, await startEngine(world), { choices: { mode: 'auto' } });
}

const said = (usage) => ({ choices: [{ delta: { content: 'Hi' }, finish_reason: 'stop' }], usage });

test.each([
  ['the response', 'response.incomplete', 'completed'],
  ['the call', 'response.completed', 'incomplete'],
])('a call never runs if only %s is marked as incomplete', async (_what, type, status) => {
  const cut = '{"path": "a", "content": "x"';
  const item = { type: 'function_call', call_id: 'c', name: 'write', arguments: cut, status };
  const agent = await agentAt('openai-responses', [
    { type: 'response.output_item.done', item },
    { type, response: {} },
  ]);
  await agent.run('Go');
  expect(agent.rows[1].outcome.isError).toBe(true);
  expect(agent.world.has('a')).toBe(false);
});

test('a reply whose usage holds no counts is entered by estimate', async () => {
  const agent = await agentAt('openai-chat', [said({})]);
  await agent.run('Go');
  const { total } = await agent.call('usage/report', { days: 2 });
  expect(total).toMatchObject({ requests: 1, estimated: 1, cost: null });
});

test('thinking that only the total counts is output, and a fee is not the whole cost', () => {
  expect(usageOf(100, 10, null, { total_tokens: 500 }).output).toBe(400);
  const bill = { cost: 0.25, cost_details: { upstream_inference_cost: 5 } };
  expect(usageOf(1, 1, null, bill).cost).toBe(0.25);
  expect(usageOf(1, 1, null, { ...bill, is_byok: true }).cost).toBe(5.25);
});

test('an open model does not get the price of the one that it is named after', async () => {
  const usage = { input: 1000, output: 1000, cacheRead: 0, cacheWrite: 0 };
  const model = 'studio/claude-3.7-sonnet-reasoning-gemma3-12b';
  expect(await priceOf({ model }, usage, {})).toBeUndefined();
});

test('a stand-in key is hidden without spoiling the words of a failure', () => {
  const error = new HttpError(400, 'With x, the request exceeds the available context size');
  expect(explainFailure(error, { name: 'gw', key: 'x' })).toMatchObject({
    failure: 'context_limit',
    message: expect.stringContaining('With [key], the request exceeds'),
  });
});

test("the debug log hides the user's own headers, whatever their names", async () => {
  const quiet = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => quiet.mockRestore());
  const agent = await agentAt('openai-chat', [said()], { headers: { 'X-Pass': 'dummy-phrase' } });
  await agent.run('Go');
  await agent.engine.close();
  const folder = join(agent.world.home, 'debug');
  const log = readFileSync(join(folder, readdirSync(folder)[0]), 'utf8');
  expect(log).toContain('"x-pass":"[hidden]"');
  expect(log).toContain('"content-type":"application/json"');
});
