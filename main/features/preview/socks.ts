// A SOCKS5 proxy. A browser that is given one makes every connection through it, whatever in the
// page asks for it, and leaves the looking up of names to it.
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { boundPort, splice } from '../../platform/network/loopback';
import { endpointOf, type Endpoint } from './addresses';

export interface Socks {
  port: number;
  close(): void;
}

const [VERSION, NO_LOGIN, CONNECT, IPV4, NAME] = [5, 0, 1, 1, 3];
const [GRANTED, REFUSED] = [0, 2];
const MOST_CONNECTIONS = 500;
const HANDSHAKE_MS = 60_000;

export async function listenAsSocks(dial: (to: Endpoint) => Promise<Socket>): Promise<Socks> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    socket.on('error', () => undefined).setTimeout(HANDSHAKE_MS, () => socket.destroy());
    serve(socket, dial).catch(() => socket.resume().end(reply(REFUSED)));
  });
  server.maxConnections = MOST_CONNECTIONS;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // Running out of descriptors must not end Coppice.
  server.on('error', () => undefined);
  return {
    port: boundPort(server),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

async function serve(socket: Socket, dial: (to: Endpoint) => Promise<Socket>): Promise<void> {
  const [version, methods = 0] = await take(socket, 2);
  if (version !== VERSION) return void socket.destroy();
  await take(socket, methods);
  socket.write(Uint8Array.of(VERSION, NO_LOGIN));
  // Chromium sends every host as a name, also one that is an address.
  const [, command, , form, length = 0] = await take(socket, 5);
  if (command !== CONNECT || form !== NAME) throw new Error('Only names are connected to.');
  const rest = await take(socket, length + 2);
  const name = rest.toString('latin1', 0, length);
  if (!/^[\w.:-]+$/.test(name)) throw new Error('That is no name.');
  // Rules are held against one spelling of each address.
  const { hostname } = endpointOf(new URL(`http://${name.includes(':') ? `[${name}]` : name}`));
  const onward = await dial({ hostname, port: rest.readUInt16BE(length) });
  if (socket.destroyed) return void onward.destroy();
  socket.setTimeout(0).write(reply(GRANTED));
  splice(socket, onward);
}

function reply(outcome: number): Uint8Array {
  return Uint8Array.of(VERSION, outcome, 0, IPV4, 0, 0, 0, 0, 0, 0);
}

function take(socket: Socket, count: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const look = () => {
      const bytes = socket.read(count) as Buffer | null;
      if (!bytes && !socket.destroyed) return;
      socket.off('readable', look).off('close', look);
      if (bytes?.length === count) resolve(bytes);
      else reject(new Error('The connection has ended.'));
    };
    socket.on('readable', look).on('close', look);
    look();
  });
}
