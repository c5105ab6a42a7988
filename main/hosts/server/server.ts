import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, STATUS_CODES, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { WebSocketServer, type WebSocket } from 'ws';
import { codeOf, CoppiceError, messageOf } from '../../core/errors';
import { parseObject } from '../../core/json';
import { Connection } from '../../engine/connection';
import type { Engine } from '../../engine/engine';
import { PAGE_HEADERS } from '../page-policy';
import { isOwnHost, isOwnOrigin, protocolWithToken } from './guard';

export interface ServerOptions {
  host: string;
  /** Without one, the usual port if it is free, so that the browser finds its saved layout. */
  port?: number;
  token?: string;
  /** The built renderer. */
  pageFolder: string;
}

export interface RunningServer {
  link: string;
  close(): Promise<void>;
}

const USUAL_PORT = 41_870;
const LARGEST_MESSAGE_BYTES = 64 * 2 ** 20;
// A client this far behind is cut off. It reconnects, and starts again from snapshots.
const LARGEST_BACKLOG_BYTES = 64 * 2 ** 20;
const MOST_CONNECTIONS = 100;

export async function startServer(engine: Engine, options: ServerOptions): Promise<RunningServer> {
  const { host, token = randomBytes(32).toString('base64url') } = options;
  const servePage = sirv(options.pageFolder, { etag: true, maxAge: 0 });
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(PAGE_HEADERS)) response.setHeader(name, value);
    if (isOwnHost(request.headers.host, host)) servePage(request, response);
    else response.writeHead(403).end('Open the link that "coppice serve" printed.\n');
  });

  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: LARGEST_MESSAGE_BYTES,
    handleProtocols: (offered) => protocolWithToken(offered, token) ?? false,
  });
  const refusal = ({ url, headers }: IncomingMessage): number | undefined => {
    if (url !== '/ws') return 404;
    if (!isOwnHost(headers.host, host) || !isOwnOrigin(headers)) return 403;
    if (!protocolWithToken(headers['sec-websocket-protocol']?.split(',') ?? [], token)) return 401;
    return sockets.clients.size >= MOST_CONNECTIONS ? 503 : undefined;
  };
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const status = refusal(request);
    if (status)
      socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    else sockets.handleUpgrade(request, socket, head, (accepted) => carry(accepted, engine));
  });

  const port = await listen(server, host, options.port);
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return {
    link: `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}/#token=${token}`,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}

function carry(socket: WebSocket, engine: Engine): void {
  const connection = new Connection(engine.connect(), (message) => {
    if (socket.bufferedAmount > LARGEST_BACKLOG_BYTES) socket.terminate();
    else socket.send(JSON.stringify(message));
  });
  socket.on('message', (data: Buffer) => connection.receive(parseObject(data.toString())));
  socket.on('close', () => connection.close());
  // `ws` closes the socket itself after an error, with the code that says why.
  socket.on('error', () => connection.close());
}

async function listen(server: Server, host: string, port: number | undefined): Promise<number> {
  try {
    await once(server.listen(port ?? USUAL_PORT, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const taken = codeOf(error) === 'EADDRINUSE';
    if (taken && port === undefined) return listen(server, host, 0);
    const problem = taken ? `Port ${port} is in use.` : `Cannot listen: ${messageOf(error)}.`;
    throw new CoppiceError('failed', `${problem} Choose another --port or --host.`);
  }
}
