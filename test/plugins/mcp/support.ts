import { join } from 'node:path';
import { expect } from 'vitest';
import { Agent, createWorld, startEngine } from '../../support/agent';
import { serveOnLoopback } from '../../support/loopback';
import { REPOSITORY } from '../../support/world';
import { toolNamed, untidyServer } from './untidy.mjs';

const asTools = (tools = []) =>
  tools.map((each) => (typeof each === 'string' ? toolNamed(each) : each));

/** The settings of a server on stdio. Each start of it adds to `pidsIn(world)`. */
export function program(tools, options = {}) {
  const script = join(import.meta.dirname, 'untidy-stdio.mjs');
  const args = [script, JSON.stringify({ tools: asTools(tools), ...options })];
  return { command: process.execPath, args, env: { PIDS: '${HOME}/pids' } };
}

export function referenceServer(name, ...args) {
  const script = join(
    REPOSITORY,
    `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`,
  );
  return { command: process.execPath, args: [script, ...args] };
}

export function pidsIn(world) {
  return world.has('../pids') ? world.read('../pids').trim().split('\n').map(Number) : [];
}

export function reply(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(body && JSON.stringify(body));
}

/** A server on Streamable HTTP. `intercept` returns true for a request that it has answered. */
export async function endpoint({ tools, intercept, ...options }) {
  const answer = untidyServer({ tools: asTools(tools), ...options });
  const sessions = new Set();
  let made = 0;
  const served = await serveOnLoopback(async (request, response) => {
    if (intercept?.(request, response)) return;
    if (request.method !== 'POST') return reply(response, 405);
    const message = JSON.parse(request.body);
    const id = request.headers['mcp-session-id'] ?? String(++made);
    if (message.method === 'initialize') sessions.add(id);
    if (!sessions.has(id)) return reply(response, 404);
    const body = await answer(message);
    reply(response, body ? 200 : 202, body, { 'mcp-session-id': id });
  });
  const count = (method) =>
    served.requests.filter(({ body }) => body.includes(`"${method}"`)).length;
  return { ...served, origin: served.url, url: `${served.url}/mcp`, sessions, count };
}

/** A session whose servers have each connected, or failed to. */
export async function startWith(
  mcpServers,
  { settings, environment, mode = 'auto', ...options } = {},
) {
  const world = await createWorld({
    git: false,
    ...options,
    settings: { mcpServers, ...settings },
  });
  // No test may open a real browser.
  Object.assign(world.environment, { BROWSER: 'true', ...environment });
  return settled(await Agent.open(world, await startEngine(world), { choices: { mode } }));
}

export async function settled(agent) {
  await expect.poll(() => statesOf(agent), { interval: 50 }).not.toContain('connecting');
  return agent;
}

export async function viewOf(agent, command) {
  return (await agent.send(command)).view;
}

export async function statesOf(agent) {
  return ((await viewOf(agent, '/mcp')).rows ?? []).map(([, state]) => /^[\w -]*\w/.exec(state)[0]);
}

export async function answerQuestion(agent, title, answer) {
  await expect.poll(() => agent.state.questions[0]?.title).toContain(title);
  const [question] = agent.state.questions;
  const given = typeof answer === 'function' ? await answer(question) : answer;
  if (given !== null)
    await agent.call('question/answer', { questionId: question.id, answer: given });
  await expect.poll(() => agent.state.questions[0]?.id).not.toBe(question.id);
}

export const serverTools = ({ toolNames }) => toolNames.filter((name) => name.startsWith('mcp__'));
