import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo, Server, Socket } from 'node:net';
import type { Loopback } from '../../core/plugin-host';
import { messageOf } from '../../core/text/phrase';

const HEADERS = {
  'content-type': 'text/plain; charset=utf-8',
  'x-content-type-options': 'nosniff',
  connection: 'close',
};

/** Port 0 is any free one. */
export async function listenOnLoopback(port: number): Promise<Loopback> {
  const server = createServer();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    port: boundPort(server),
    answer: (handler) =>
      server.on('request', ({ url = '' }, response) => {
        void Promise.resolve(url)
          .then(handler)
          .catch((error: unknown) => [400, messageOf(error)] as const)
          .then(([status, text]) => response.writeHead(status, HEADERS).end(text));
      }),
    close: () => server.close(),
  };
}

export function boundPort(server: Server): number {
  return (server.address() as AddressInfo).port;
}

/** Has each socket carry what the other gets, until one ends. */
export function splice(one: Socket, other: Socket): void {
  one.on('close', () => other.destroySoon()).pipe(other);
  other
    .on('error', () => one.destroy())
    .on('close', () => one.destroySoon())
    .pipe(one);
}
