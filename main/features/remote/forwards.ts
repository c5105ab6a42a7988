// The near end of forwarded ports: ports of this machine's loopback that lead to another's.
import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { CoppiceError } from '../../core/text/phrase';
import { boundPort } from '../../platform/network/loopback';
import type { Relay } from './relay';

const MOST_FORWARDS = 100;

/** Of one machine. They keep their ports until it is forgotten, and refuse while the link is down. */
export class Forwards {
  readonly #servers = new Map<string, Promise<Server>>();
  readonly #sockets = new Set<Socket>();

  constructor(private readonly relay: Relay) {}

  /** The port here, which is the same for the same `name`. `portThere` is asked for each connection. */
  async open(name: string, portThere: () => Promise<number> | number): Promise<number> {
    let server = this.#servers.get(name);
    if (!server) {
      if (this.#servers.size >= MOST_FORWARDS)
        throw CoppiceError.usage`At most ${MOST_FORWARDS} ports of a host are forwarded.`;
      this.#servers.set(name, (server = this.#listen(portThere)));
      server.catch(() => this.#servers.delete(name));
    }
    return boundPort(await server);
  }

  close(): void {
    for (const server of this.#servers.values())
      void server.then(
        (open) => open.close(),
        () => {},
      );
    this.#servers.clear();
    for (const socket of this.#sockets) socket.destroy();
  }

  async #listen(portThere: () => Promise<number> | number): Promise<Server> {
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
      this.#sockets.add(socket.on('close', () => this.#sockets.delete(socket)));
      socket.on('error', () => undefined);
      this.#carry(socket, portThere).catch(() => socket.destroy());
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    // Running out of descriptors must not end Coppice.
    return server.on('error', () => undefined);
  }

  async #carry(socket: Socket, portThere: () => Promise<number> | number): Promise<void> {
    const tunnelId = await this.relay.call('tunnel/open', { port: await portThere() });
    // A connection outlasts a dropped link.
    const call = (name: string, params = {}) =>
      this.relay.callWhenLinked(name, { tunnelId, ...params });
    const send = (data: string | null, done: (error?: Error) => void) =>
      void call('tunnel/write', { data }).then(() => done(), done);
    const receive = async (): Promise<Buffer | null> => {
      const data = await call('tunnel/read');
      if (data === '') return receive();
      return typeof data === 'string' ? Buffer.from(data, 'base64') : null;
    };
    const tunnel: Duplex = new Duplex({
      read: () =>
        void receive().then(
          (bytes) => tunnel.push(bytes),
          (error: Error) => tunnel.destroy(error),
        ),
      write: (bytes: Buffer, _encoding, done) => send(bytes.toString('base64'), done),
      final: (done) => send(null, done),
    });
    await Promise.all([pipeline(socket, tunnel), pipeline(tunnel, socket)]).finally(() =>
      call('tunnel/close'),
    );
  }
}
