import { once } from 'node:events';
import {
  createServer,
  STATUS_CODES,
  type IncomingMessage,
  type RequestListener,
  type ServerResponse,
  type Server,
} from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import sirv from 'sirv';
import type { Engine } from '../../compose';
import type { Address, Refusal } from '../../contract';
import { CoppiceError, msg, wordsOf } from '../../core/text/phrase';
import type { GuestServer } from '../../features/sharing/sharing';
import { codeOf } from '../../platform/files/entries';
import { isSecret } from '../../platform/secrets/access-tokens';
import { PAGE_HEADERS } from '../page-policy';
import { isEveryAddress, isLocal, originOf, proxyOriginOf, publicHostOf, usesTls } from './address';
import { carry, socketServer } from './carrier';
import { credentialsFor } from './certificate';
import { isOwnHost, isOwnOrigin, tokenIn, type Site } from './guard';
import { Guests } from './guests';

/** Without a port, the usual one if it is free, so that the browser finds its saved layout. */
export interface ServerOptions extends Address {
  /** The owner's. Without one, the server is for guests alone. */
  token?: string;
  /** The built renderer. */
  pageFolder: string;
}

export interface RunningServer extends GuestServer {
  /** Where the owner finds it. */
  origin: string;
}

// Unlike an imported one, this `fs` can read the app's archive.
const { readFile } = process.getBuiltinModule('node:fs/promises');

const USUAL_PORTS = { owner: 41_870, guests: 41_871 };
const LARGEST_MESSAGE_BYTES = 64 * 2 ** 20;
const MOST_CONNECTIONS = 100;
/** Streams of all kinds, also those that have not shown a token. */
const MOST_STREAMS = 2000;
/** The system then notices a peer that has vanished, such as a phone that went to sleep. */
const KEEP_ALIVE = { keepAlive: true, keepAliveInitialDelay: 30_000 };
const STATUSES: Record<Refusal, number> = { unknown: 401, revoked: 401, expired: 401, full: 503 };

export async function startServer(engine: Engine, options: ServerOptions): Promise<RunningServer> {
  const { token, pageFolder, ...address } = options;
  const { host } = address;
  const proxyOrigin = proxyOriginOf(address);
  const tls = usesTls(address) ? await credentialsFor(address, engine.sharing.folder) : undefined;
  const names = [host.toLowerCase(), proxyOrigin && new URL(proxyOrigin).hostname];
  const site: Site = {
    scheme: tls ? 'https' : 'http',
    isNamed: (name) => names.includes(name) || tls?.certificate.checkHost(name) !== undefined,
    proxyOrigin,
  };
  await engine.sharing.store.open();

  const guests = new Guests(engine);
  const owners = socketServer(LARGEST_MESSAGE_BYTES);
  const admit = ({ headers }: IncomingMessage) => {
    const given = tokenIn(headers);
    if (token === undefined || !isSecret(given, token)) return guests.admit(given);
    return owners.clients.size >= MOST_CONNECTIONS ? 'full' : 'owner';
  };

  const servePage = sirv(pageFolder, { etag: true, maxAge: 0 });
  /** The browser paints the page before its socket is open, so the theme comes with it. */
  const serveInTheme = async (response: ServerResponse) => {
    const [page, { theme }] = await Promise.all([
      readFile(join(pageFolder, 'index.html'), 'utf8'),
      engine.connectHost().call('preferences/read', {}),
    ]);
    response.writeHead(200, {
      'content-type': 'text/html;charset=utf-8',
      'cache-control': 'no-cache',
    });
    response.end(theme === 'system' ? page : page.replace('<html', `<html data-theme="${theme}"`));
  };
  const respond: RequestListener = (request, response) => {
    for (const [name, value] of Object.entries(PAGE_HEADERS)) response.setHeader(name, value);
    if (!isOwnHost(request.headers.host, site))
      return void response.writeHead(403).end('Open the link that Coppice gave you.\n');
    if (token !== undefined && /^\/(\?|$)/.test(request.url ?? ''))
      return void serveInTheme(response).catch(() => servePage(request, response));
    if (request.url !== '/ws') return servePage(request, response);
    // A browser does not tell a page why its socket was refused, so the page asks here.
    const caller = admit(request);
    const refusal = typeof caller === 'string' && caller !== 'owner' ? caller : undefined;
    response.writeHead(refusal ? STATUSES[refusal] : 204, { 'cache-control': 'no-store' });
    response.end(refusal);
  };
  const server = tls
    ? createSecureServer({ ...KEEP_ALIVE, key: tls.key, cert: tls.cert }, respond)
    : createServer(KEEP_ALIVE, respond);
  server.maxConnections = MOST_STREAMS;
  const streams = new Set<Duplex>();
  server.on('connection', (stream: Duplex) => {
    streams.add(stream.on('close', () => streams.delete(stream)));
  });

  server.on('upgrade', (request: IncomingMessage, stream: Duplex, head: Buffer) => {
    stream.on('error', () => stream.destroy());
    const { url, headers } = request;
    if (url !== '/ws') return refuse(stream, 404);
    if (!isOwnHost(headers.host, site) || !isOwnOrigin(headers, site)) return refuse(stream, 403);
    const caller = admit(request);
    if (typeof caller === 'object') return guests.upgrade(request, stream, head, caller);
    if (caller !== 'owner') return refuse(stream, STATUSES[caller], caller);
    owners.handleUpgrade(request, stream, head, (it) => carry(it, stream, engine.connectHost()));
  });

  const usualPort = USUAL_PORTS[token === undefined ? 'guests' : 'owner'];
  const port = await listen(server, address, usualPort).catch(async (error: unknown) => {
    await guests.close();
    throw error;
  });
  const publicHost = publicHostOf(host, tls);
  const ownHost = isEveryAddress(host) && tls?.isGenerated !== false ? '127.0.0.1' : publicHost;
  return {
    origin: originOf(site.scheme, ownHost, port),
    address: { ...address, port },
    entrance: {
      origin: proxyOrigin ?? originOf(site.scheme, publicHost, port),
      fingerprint: tls?.isGenerated ? tls.certificate.fingerprint256 : null,
      isLocal: isLocal(host) && !proxyOrigin,
    },
    async close() {
      const closed = once(server.close(), 'close');
      for (const socket of owners.clients) socket.terminate();
      await guests.close();
      // Also those that are still shaking hands, which the server itself would wait for.
      for (const stream of streams) stream.destroy();
      await closed;
    },
  };
}

function refuse(stream: Duplex, status: number, reason = ''): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`;
  stream.end(head + reason, () => stream.destroy());
}

async function listen(server: Server, address: Address, usualPort: number): Promise<number> {
  const { host, port } = address;
  try {
    await once(server.listen(port ?? usualPort, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const taken = codeOf(error) === 'EADDRINUSE';
    if (taken && port === undefined) return listen(server, { host, port: 0 }, usualPort);
    const problem = taken ? msg`Port ${port} is in use.` : msg`Cannot listen: ${wordsOf(error)}.`;
    throw CoppiceError.failed`${problem} Choose another port or host.`;
  }
}
