// How late 50 watchers hear 20 streaming agents, while one of them does not read.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { createWorld } from '../support/agent';
import { Socket } from '../support/guests';

const AGENTS = 20;
const WATCHERS = 50;
const WORDS = 600;
const WORD_EVERY_MS = 25;
/** The stalled watcher asks for everything so often, to overflow the system's buffers too. */
const STALLED_COPIES = 9;

/** Each word is the time at which it was written, on the clock that the watchers have too. */
async function startModel() {
  const replies = [];
  const server = createServer(async (request, response) => {
    request.resume();
    if (request.method !== 'POST') return response.writeHead(404).end();
    const send = (choice) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    let reply = '';
    for (let count = 0; count < WORDS; count++) {
      await sleep(WORD_EVERY_MS);
      const content = `${performance.now().toFixed(2)} `;
      reply += content;
      send({ index: 0, delta: { content } });
    }
    replies.push(reply);
    send({ index: 0, delta: {}, finish_reason: 'stop' });
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { replies, baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
}

/** Follows the board and the given conversations, and keeps what the page would show of each. */
async function watch(link, sessionIds, delays) {
  const watcher = await Socket.open(link);
  const views = new Map();
  await watcher.ask('subscribe', 'overview');
  await watcher.ask('subscribe', 'presence');
  watcher.socket.removeAllListeners('message').on('message', (data) => {
    const { id, sequence, event } = JSON.parse(data);
    const view = views.get(id);
    if (!view) return;
    if (sequence !== view.events++) view.gaps++;
    if (event.type === 'snapshot') {
      view.snapshots++;
      view.text = [...event.page.rows.slice(1), ...event.reply].map(({ text }) => text).join('');
    } else if (event.type === 'reply_delta') {
      view.text += event.block.text;
      const now = performance.now();
      for (const word of event.block.text.trim().split(' ')) delays?.push(now - Number(word));
    }
  });
  for (const sessionId of sessionIds) {
    const view = { text: '', events: 0, gaps: 0, snapshots: 0 };
    views.set(watcher.send('subscribe', 'session', { sessionId }), view);
  }
  await expect.poll(() => [...views.values()].every(({ snapshots }) => snapshots)).toBe(true);
  return { socket: watcher.socket, views: [...views.values()] };
}

test('50 watchers on 20 streaming agents, one stalled', { timeout: 300_000 }, async () => {
  const { replies, baseUrl } = await startModel();
  const providers = { test: { api: 'openai-chat', baseUrl, apiKeyEnv: 'TEST_KEY' } };
  const permissions = { deny: ['read(**/.env)'] };
  const world = await createWorld({ settings: { providers, permissions } });
  const server = await world.serve(['--port', '0', '--invite', 'viewer']);
  const link = await server.nextLine();
  const owner = await Socket.open(server.link);
  const sessionIds = [];
  while (sessionIds.length < AGENTS) {
    const { value } = await owner.ask('command', 'session/start', { folder: world.project });
    sessionIds.push(value.sessionId);
  }

  const delays = [];
  const stalled = await watch(link, Array(STALLED_COPIES).fill(sessionIds).flat());
  const readers = [];
  while (readers.length < WATCHERS - 1) readers.push(await watch(link, sessionIds, delays));
  stalled.socket.pause();
  const load = loadavg()[0];
  for (const sessionId of sessionIds)
    owner.send('command', 'session/send', { sessionId, text: 'Go' });
  await expect.poll(() => replies.length, { timeout: 200_000, interval: 250 }).toBe(AGENTS);

  const isWhole = ({ views }) => views.every(({ text, gaps }) => replies.includes(text) && !gaps);
  await expect.poll(() => readers.every(isWhole)).toBe(true);
  expect(readers.flatMap(({ views }) => views).filter(({ snapshots }) => snapshots > 1)).toEqual(
    [],
  );
  expect(delays).toHaveLength((WATCHERS - 1) * AGENTS * WORDS);
  stalled.socket.resume();
  await expect.poll(() => isWhole(stalled)).toBe(true);
  expect(stalled.views.every(({ snapshots }) => snapshots > 1)).toBe(true);

  const sorted = Float64Array.from(delays).sort();
  const at = (share) => Math.round(sorted[Math.floor((sorted.length - 1) * share)]);
  const figures = { median: at(0.5), p95: at(0.95), p99: at(0.99), longest: at(1) };
  console.log('Milliseconds:', figures, `${delays.length} deliveries, load before ${load}`);
  expect(figures.p95).toBeLessThan(100);
});
