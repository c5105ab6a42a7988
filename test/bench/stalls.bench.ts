// The longest stall of the built engine's event loop while it does heavy work. With
// COPPICE_TEST_BEFORE naming another built checkout, that is measured too, by turns.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { saveSession } from '../features/history/support';
import { Socket } from '../support/guests';
import { serveOnLoopback } from '../support/loopback';
import { calls, REPOSITORY, says } from '../support/world';
import { createBenchWorld, percentile, report } from './app/app';
import { conversationOf, LAST_WEEK } from './app/material';
import { cpuMsOfThread } from './app/processes';

const ROUNDS = Number(process.env.COPPICE_TEST_ROUNDS ?? 5);
const LONGEST_STALL_MS = 50;
const PAGE = '<p>A <b>heron</b> waits by <a href="/reeds">the reeds</a>.</p>'.repeat(5000);
const BUILDS = { now: REPOSITORY, before: process.env.COPPICE_TEST_BEFORE };

async function measure(checkout, site, note) {
  const script = ({ toolResults }) =>
    toolResults.length > 0 ? says('Read.') : calls('web_fetch', { url: site.url });
  const world = await createBenchWorld({ script });
  world.configure({ permissions: { allow: [`web_fetch(${site.host})`] } });
  const { id } = saveSession(world, 'Long', conversationOf(50_000, 'Osprey'), { at: LAST_WEEK });
  const probe = new URL('app/probe.js', import.meta.url).href;
  world.command = [process.execPath, '--import', probe, join(checkout, 'bin/coppice.js')];
  const server = await world.serve();
  const socket = await Socket.open(server.link);
  const ask = async (question) => (server.tell([question]), JSON.parse(await server.nextLine()));
  const heard = (fits) => expect.poll(() => socket.messages.some(fits)).toBe(true);
  async function during(name, work) {
    await ask('watchStalls');
    const [startedAt, used] = [performance.now(), cpuMsOfThread(server.child.pid)];
    await work();
    note(`${name}: time, ms`, performance.now() - startedAt);
    note(`${name}: the main thread's CPU time, ms`, cpuMsOfThread(server.child.pid) - used);
    note(`${name}: longest stall, ms`, await ask('longestStall'));
  }
  async function fetchPage() {
    const { value } = await socket.ask('command', 'session/start', { folder: world.project });
    const count = world.model.requests.length + 2;
    return async () => {
      await socket.ask('command', 'session/send', { sessionId: value.sessionId, text: 'Fetch' });
      await expect.poll(() => world.model.requests.length).toBeGreaterThanOrEqual(count);
    };
  }

  // A first run loads what any run needs.
  site.page = '<p>Short</p>';
  await (
    await fetchPage()
  )();
  site.page = PAGE;
  await during('page', await fetchPage());
  await during('search', async () => {
    socket.send('subscribe', 'history/search', { words: 'discount osprey', limit: 50 });
    await heard(({ event }) => event?.type === 'end' && 'hasMore' in event);
  });
  await heard(({ event }) => event?.session?.matchingRows > 1000);
  await during('log', async () => {
    const { event } = await socket.ask('subscribe', 'session', { sessionId: id });
    expect(event.type).toBe('snapshot');
  });
  await server.stop();
}

test('stalls by a page of 300 kB, and a log of 50,000 entries', { timeout: 900_000 }, async () => {
  const site = await serveOnLoopback((_request, response) =>
    response.setHeader('content-type', 'text/html').end(site.page),
  );
  const seen = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [build, checkout] of Object.entries(BUILDS).filter(([, path]) => path))
      await measure(checkout, site, (name, value) =>
        (seen[`${name}, ${build}`] ??= []).push(value),
      );
  }
  const medians = Object.entries(seen).map(([name, values]) => [name, percentile(values, 0.5)]);
  report('Heavy work', Object.fromEntries(medians.sort()));
  for (const [name, median] of medians.filter(([name]) => name.endsWith('stall, ms, now')))
    expect.soft(median, name).toBeLessThan(LONGEST_STALL_MS);
});
