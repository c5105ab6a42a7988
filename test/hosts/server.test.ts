import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { createWorld } from '../support/agent';

async function served() {
  const world = await createWorld();
  const link = new URL((await world.serve()).link);
  return { world, link, protocol: link.hash.replace('#token=', 'coppice.') };
}

function handshake(link, protocols, headers = {}) {
  const socket = new WebSocket(`ws://${link.host}/ws`, protocols, { headers });
  return new Promise((resolve) => {
    socket.on('open', () => resolve(socket.terminate() ?? 'open'));
    socket.on('error', ({ message }) => resolve(Number(/\d{3}/.exec(message))));
  });
}

test('the socket opens only for the token, from its own origin and host', async () => {
  const { link, protocol } = await served();
  expect(link.hostname).toBe('127.0.0.1');
  expect(await handshake(link, [protocol], { origin: link.origin })).toBe('open');
  expect(await handshake(link, [])).toBe(401);
  expect(await handshake(link, ['coppice.wrong'])).toBe(401);
  expect(await handshake(link, [protocol], { origin: 'http://other.test' })).toBe(403);
  expect(
    await handshake(link, [protocol], { host: 'other.test', origin: 'http://other.test' }),
  ).toBe(403);
});

test('the page comes with its policy, and no other file is served', async () => {
  const { link } = await served();
  const fetchRaw = async (path, headers) =>
    (
      await once(get({ host: link.hostname, port: link.port, path, headers }), 'response')
    )[0].resume();
  expect((await fetchRaw('/')).headers['content-security-policy']).toContain("default-src 'none'");
  expect((await fetchRaw('/', { host: 'other.test' })).statusCode).toBe(403);
  for (const path of ['/../main/desktop.cjs', '/%2e%2e/main/desktop.cjs', '/%']) {
    expect((await fetchRaw(path)).statusCode).toBe(404);
  }
});

test('a port that is taken is explained', async () => {
  const { world, link } = await served();
  expect(await world.run(['serve', '--port', link.port])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('in use'),
  });
});

test.runIf(process.platform === 'linux').each([
  ['There is no display', {}],
  ['Electron could not be started (no libgtk)', { DISPLAY: ':0' }],
])('"%s", so the window is served instead', async (reason, display) => {
  const world = await createWorld({
    files: { 'broken/electron': '#!/bin/sh\necho no libgtk >&2\nexit 127\n' },
  });
  chmodSync(world.path('broken/electron'), 0o755);
  const app = world.start([], {
    environment: { ...display, ELECTRON_OVERRIDE_DIST_PATH: world.path('broken') },
  });
  expect((await fetch(await app.nextLine())).status).toBe(200);
  await expect.poll(() => app.output.stderr).toContain(reason);
});
