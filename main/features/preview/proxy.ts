// The HTTP proxy through which a page makes every connection, and which looks up names for it.
// It is no SOCKS proxy because Chromium gives one of those no password.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  Agent,
  createServer,
  request as send,
  type IncomingMessage,
  type RequestListener,
  type ServerResponse,
} from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { boundPort, splice } from '../../platform/network/loopback';
import { endpointOf, type Endpoint } from './addresses';

interface Onward {
  dial(to: Endpoint): Promise<Socket>;
  /** For a host that Coppice plays itself. */
  listenerAt(to: Endpoint): RequestListener | undefined;
}

const MOST_CONNECTIONS = 500;
/** As much as Chromium takes. */
const maxHeaderSize = 256 * 1024;
const UNKNOWN_CALLER = 407;
const CHALLENGE = 'Basic realm="Coppice"';

/** Digests are compared, so that the time which that takes tells nothing. */
const digestOf = (password: string) => createHash('sha256').update(password).digest('hex');

export class PageProxy {
  readonly #digests = new Set<string>();
  readonly #sockets = new Set<Socket>();
  /** One for each connection of the browser, which so knows when a request is worth repeating. */
  readonly #agents = new WeakMap<Socket, Agent>();
  readonly #server = createServer({ maxHeaderSize, requestTimeout: 0, keepAliveTimeout: 60_000 });
  #listening: Promise<unknown> | undefined;

  constructor(private readonly onward: Onward) {
    this.#server.maxConnections = MOST_CONNECTIONS;
    this.#server
      .on('connection', (socket: Socket) => {
        this.#sockets.add(socket.on('close', () => this.#sockets.delete(socket)));
        socket.on('error', () => undefined);
      })
      // An answer of the proxy's own would pass for the server's.
      .on('request', (request, response) => {
        this.#pass(request, response).catch(() => response.destroy());
      })
      .on('connect', (request, socket: Socket, head) => {
        this.#tunnel(request, socket, head).catch(() => turnAway(socket, '502 Bad Gateway'));
      })
      // Running out of descriptors must not end Coppice.
      .on('error', () => undefined);
  }

  /** Lets in whoever has that password, and returns the port. */
  async openTo(password: string): Promise<number> {
    this.#digests.add(digestOf(password));
    await (this.#listening ??= once(this.#server.listen(0, '127.0.0.1'), 'listening'));
    return boundPort(this.#server);
  }

  async close(): Promise<void> {
    await this.#listening?.catch(() => undefined);
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #knows({ headers }: IncomingMessage): boolean {
    const [, encoded = ''] = /^Basic (.*)$/.exec(headers['proxy-authorization'] ?? '') ?? [];
    const login = Buffer.from(encoded, 'base64').toString();
    return this.#digests.has(digestOf(login.slice(login.indexOf(':') + 1)));
  }

  /** For HTTPS and WebSockets. */
  async #tunnel(request: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    if (!this.#knows(request))
      return turnAway(socket, `${UNKNOWN_CALLER} Unknown\r\nProxy-Authenticate: ${CHALLENGE}`);
    const onward = await this.onward.dial(endpointOf(new URL(`http://${request.url}`)));
    if (socket.destroyed) return void onward.destroy();
    socket.write('HTTP/1.1 200 Connected\r\n\r\n');
    onward.write(head);
    splice(socket, onward);
  }

  async #pass(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!this.#knows(request))
      return void response.writeHead(UNKNOWN_CALLER, { 'proxy-authenticate': CHALLENGE }).end();
    const { method, url = '', rawHeaders, socket } = request;
    const to = endpointOf(new URL(url));
    const path = url.replace(/^http:\/\/[^/]*/, '');
    const listener = this.onward.listenerAt(to);
    if (listener) return listener(Object.assign(request, { url: path }), response);

    const sent = send({
      ...{ host: to.hostname, port: to.port, method, path, agent: this.#agentOf(socket) },
      headers: rawHeaders.filter((_each, at) => !/^proxy-/i.test(rawHeaders[at - (at % 2)] ?? '')),
      // A browser bears with more than Node does, and each connection carries one page's requests.
      ...{ maxHeaderSize, insecureHTTPParser: true },
    });
    // A server may answer, and hang up, before it has read the body.
    request.pipe(sent.on('error', () => request.resume()));
    const [answer] = (await once(sent, 'response')) as [IncomingMessage];
    const { statusCode = 0, statusMessage } = answer;
    if (statusCode === UNKNOWN_CALLER) throw new Error('Only the proxy may ask for its password.');
    response.sendDate = false;
    response.writeHead(statusCode, statusMessage, answer.rawHeaders);
    // An event stream may send nothing for long. A string would be encoded as UTF-8, with the headers.
    response.write(Buffer.alloc(0));
    await pipeline(answer, response);
  }

  #agentOf(socket: Socket): Agent {
    const known = this.#agents.get(socket);
    if (known) return known;
    const agent = new Agent({ keepAlive: true });
    agent.createConnection = ({ host, port }, done) => {
      const dialing = this.onward.dial({ hostname: String(host), port: Number(port) });
      dialing.then(
        (onward) => done?.(null, socket.destroyed ? onward.destroy() : onward),
        (error: Error) => done?.(error, socket),
      );
      return undefined;
    };
    socket.on('close', () => agent.destroy());
    this.#agents.set(socket, agent);
    return agent;
  }
}

function turnAway(socket: Socket, status: string): void {
  socket.resume().end(`HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`);
}
