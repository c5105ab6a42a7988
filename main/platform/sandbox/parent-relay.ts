// Where sandbox-runtime ends TLS, it takes no heed of the user's own proxy. It can be given a
// tunnel instead, but only for all hosts and with no password. This relay is that tunnel.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { pipeline, type Duplex } from 'node:stream';

/** `parentFor` gives the user's proxy for a host that is signed in to. No other host is reached. */
export async function openParentRelay(
  parentFor: (host: string) => URL | undefined,
): Promise<Server> {
  const { connectViaParentProxy } =
    await import('@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js');
  const relay = async ({ url = '' }: IncomingMessage, socket: Duplex) => {
    const [, host = '', port] = /^(.*):(\d+)$/.exec(url) ?? [];
    const parent = parentFor(host);
    socket.on('error', () => undefined);
    const onward =
      parent && (await connectViaParentProxy(parent, host, Number(port)).catch(() => undefined));
    if (!onward) return void socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, onward, socket, () => undefined);
  };
  const server = createServer((_request, response) => response.writeHead(405).end());
  server.on('connect', (request, socket) => void relay(request, socket));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return server;
}
