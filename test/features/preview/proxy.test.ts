import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { PageProxy } from '../../../main/features/preview/proxy';

const loginWith = (password) => ({ 'proxy-authorization': `Basic ${btoa(`page:${password}`)}` });

/** Whatever host is asked for, the proxy leads to a server with that listener. */
async function proxied(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const dialled = [];
  const proxy = new PageProxy({
    listenerAt: () => undefined,
    dial: async (to) => (dialled.push(to), connect(server.address().port, '127.0.0.1')),
  });
  onTestFinished(() => (server.close().closeAllConnections(), proxy.close()));
  const port = await proxy.openTo('right');
  async function ask(method, path, headers = loginWith('right'), body = undefined) {
    const sent = request({ host: '127.0.0.1', port, method, path, headers }).end(body);
    return (await once(sent, method === 'CONNECT' ? 'connect' : 'response'))[0];
  }
  return { ask, dialled };
}

test('a program without the password gets nowhere', async () => {
  const { ask, dialled } = await proxied((_request, response) => response.end());
  for (const headers of [{}, loginWith(''), loginWith('wrong')]) {
    expect((await ask('GET', 'http://shop.example/', headers)).statusCode).toBe(407);
    expect((await ask('CONNECT', 'shop.example:443', headers)).statusCode).toBe(407);
  }
  expect(dialled).toEqual([]);
  expect((await ask('CONNECT', 'Shop.example.:443')).statusCode).toBe(200);
  expect(dialled).toEqual([{ hostname: 'shop.example', port: 443 }]);
});

test('requests and answers pass as they are, without the password, over one connection', async () => {
  const { ask, dialled } = await proxied(async (request, response) => {
    const { url, headers } = request;
    response.writeHead(201, 'Made', { 'set-cookie': ['a=1', 'b=2'], 'x-name': 'größe' });
    const seen = { url, names: Object.keys(headers), bytes: (await text(request)).length };
    response.end(Buffer.from(JSON.stringify(seen)));
  });
  for (const bytes of [3_000_000, 1]) {
    const answer = await ask('POST', 'http://[::1]:81/a/../b?c', undefined, 'x'.repeat(bytes));
    expect(answer).toMatchObject({
      statusMessage: 'Made',
      headers: { 'set-cookie': ['a=1', 'b=2'], 'x-name': 'größe' },
    });
    const seen = JSON.parse(await text(answer));
    expect(seen).toMatchObject({ url: '/a/../b?c', bytes });
    expect(seen.names).not.toContain('proxy-authorization');
  }
  expect(dialled).toEqual([{ hostname: '[::1]', port: 81 }]);
});

test('a stream starts before its first event, and ends there when the page leaves', async () => {
  const left = Promise.withResolvers();
  const { ask } = await proxied((_request, response) =>
    response.on('close', () => left.resolve('left')).flushHeaders(),
  );
  (await ask('GET', 'http://shop.example/events')).destroy();
  expect(await left.promise).toBe('left');
});

test("a server cannot ask in the proxy's name", async () => {
  const { ask } = await proxied((_request, response) => response.writeHead(407).end());
  await expect(ask('GET', 'http://shop.example/')).rejects.toThrow('socket hang up');
});
