import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { PlainHttp } from '../../../main/platform/network/plain-http';
import { serveOnLoopback } from '../../support/loopback';

async function against(answer, limits = { headersTimeout: 0, bodyTimeout: 0 }) {
  const server = await serveOnLoopback(answer);
  const http = await PlainHttp.create(false, undefined, limits);
  onTestFinished(() => http.destroy());
  return { server, fetch: (init) => http.fetch(new URL(server.url), init) };
}

test('a connection is kept, and one that the server has closed meanwhile is replaced', async () => {
  const sockets = [];
  const { fetch } = await against(({ body }, response) => {
    if (sockets.push(response.socket) === 2) response.destroy();
    else response.end(body);
  });
  const echo = async (body) => (await fetch({ method: 'POST', body })).text();
  expect([await echo('日本語'), await echo('again')]).toEqual(['日本語', 'again']);
  expect(sockets.map((socket) => sockets.indexOf(socket))).toEqual([0, 0, 2]);
});

test('what arrived before a cut is read, and then the cut is told', async () => {
  const { fetch } = await against((_request, response) => {
    response.write('half', () => response.socket.end());
  });
  const reader = (await fetch()).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe('half');
  await expect(reader.read()).rejects.toMatchObject({ code: 'ECONNRESET' });
});

test('a stop ends the request for the server too', async () => {
  let closed;
  const { fetch } = await against((_request, response) => {
    closed = once(response, 'close');
    response.flushHeaders();
  });
  const stopping = new AbortController();
  const reading = (await fetch({ signal: stopping.signal })).text();
  stopping.abort();
  await expect(reading).rejects.toMatchObject({ name: 'AbortError' });
  await closed;
});

test('silence is a failure, before the headers and after them', async () => {
  const mute = await against(() => undefined, { headersTimeout: 20, bodyTimeout: 0 });
  await expect(mute.fetch()).rejects.toThrow('fell silent');
  const stalling = await against((_request, response) => response.flushHeaders(), {
    headersTimeout: 0,
    bodyTimeout: 20,
  });
  await expect((await stalling.fetch()).text()).rejects.toThrow('fell silent');
});
